package index

import (
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"mesh/engine/code/document"
	"mesh/engine/embed"
	"mesh/engine/internal/store"
)

// Embed is how text becomes vectors.
type Embed func(context.Context, string) ([]embed.Vector, error)

// defVector is one vector of one definition.
type defVector struct {
	text   uint32 // the hash of the text that it was made from, by which the file's next version takes it over
	def    uint32
	vector [embed.VectorSize]byte
}

// Unembedded lists the files that wait for vectors of a model, the most useful first.
func (g *Graph) Unembedded(model string) ([]*File, error) {
	ids, err := store.All(g.db, store.Column[int], "SELECT id FROM vectors JOIN files ON id = file AND files.sum = vectors.sum WHERE model = ?", model)
	if err != nil {
		return nil, err
	}
	embedded := make([]bool, len(g.byID))
	for _, id := range ids {
		if id < len(embedded) {
			embedded[id] = true
		}
	}
	var byStage [stages][]*File
	for _, f := range g.Files {
		if !embedded[f.id] {
			stage := stageOf(f)
			byStage[stage] = append(byStage[stage], f)
		}
	}
	return slices.Concat(byStage[:]...), nil
}

// Files get their vectors in stages. Code is searched for most, and has the shortest texts.
const (
	codeStage = iota
	documentStage
	testStage
	stages // how many there are
)

func stageOf(f *File) int {
	switch {
	case f.IsTest() || f.IsChangelog():
		return testStage
	case document.IsProse(f.Language):
		return documentStage
	}
	return codeStage
}

// FillVectors embeds the files that wait for it. If another process is at it already, it goes on only to report progress.
func (x *Index) FillVectors(ctx context.Context, embedder *embed.Embedder, progress func(done, total int)) error {
	g, err := x.Last()
	if err != nil {
		return err
	}
	if x.folder.Dir == "" {
		return nil
	}
	lock := flock.New(filepath.Join(x.folder.Dir, "vectors.lock"))
	defer lock.Close()
	locked, err := lock.TryLock()
	if err != nil {
		return err
	}
	if !locked && progress == nil {
		return nil
	}

	model := embedder.ID()
	files, err := g.Unembedded(model)
	if err != nil {
		return err
	}
	total := 0
	for _, f := range files {
		total += f.Size()
	}

	workers := embed.BackgroundWidth()
	if progress == nil { // nobody waits, so half of the cores are left to the user
		workers = min(workers, max(1, runtime.GOMAXPROCS(0)/2))
	}
	done := 0
	err = onWorkers(ctx, workers, files, func(f *File) func() error {
		err := g.Embed(ctx, f, model, embedder.EmbedBackground)
		return func() error {
			leftForNextTime := errors.Is(err, errOvertaken) || errors.Is(err, store.ErrBusy)
			if err != nil && !leftForNextTime {
				return err
			}
			done += f.Size()
			if progress != nil {
				progress(done, total)
			}
			return nil
		}
	})
	if errors.Is(err, errOtherModel) {
		return nil // the next call starts again with that one
	}
	return err
}

// errOtherModel means that the user chose another model while a file was being embedded.
var errOtherModel = errors.New("the model was changed")

// Embed makes a file's vectors of a model, for those of its symbols whose text has changed.
func (g *Graph) Embed(ctx context.Context, f *File, model string, embedText Embed) error {
	texts, err := g.Texts(f)
	if err != nil {
		return err
	}
	byText, err := g.storedVectors(f, model)
	if err != nil {
		return err
	}

	var all []defVector
	for _, s := range f.Symbols() {
		text := EmbeddingText(s, texts[s.N])
		key := hash(text)
		if text != "" && byText[key] == nil {
			vectors, err := embedText(ctx, text)
			if err != nil {
				return err
			}
			for _, v := range vectors {
				if v.Model() != model {
					return errOtherModel
				}
				byText[key] = append(byText[key], defVector{text: key, vector: [embed.VectorSize]byte(v)})
			}
		}
		for _, v := range byText[key] {
			v.def = uint32(s.N)
			all = append(all, v)
		}
	}

	// Nothing is written if the file has changed meanwhile.
	const replace = "REPLACE INTO vectors SELECT NULL, id, sum, ?, ? FROM files WHERE id = ? AND sum = ?"
	return g.db.WriteWithin(time.Second, func(tx *store.Tx) error {
		return tx.Exec(replace, store.Derived(pack(all)), model, f.id, f.sum)
	})
}

// storedVectors returns the vectors of the version of a file that was last embedded, by the hash of their text.
func (g *Graph) storedVectors(f *File, model string) (map[uint32][]defVector, error) {
	data, err := store.Value[[]byte](g.db, "SELECT data FROM vectors WHERE file = ? AND model = ?", f.id, model)
	if err != nil {
		return nil, err
	}
	byText := map[uint32][]defVector{}
	for _, v := range unpack[defVector](data) {
		// Of definitions with the same text, the first one's vectors are enough.
		if same := byText[v.text]; len(same) == 0 || same[0].def == v.def {
			byText[v.text] = append(same, v)
		}
	}
	return byText, nil
}

// Vectors has the vectors of a graph's files.
type Vectors struct {
	Waiting []*File // the files that have none yet

	g    *Graph
	rows []cachedRow
}

// Vectors loads those of the graph's vectors that a model made.
func (g *Graph) Vectors(model string) (Vectors, error) {
	rows, err := g.vectors.rowsOf(g)
	if err != nil {
		return Vectors{}, err
	}
	v := Vectors{g: g, rows: rows}
	for i, f := range g.Files {
		if rows[i].sum != f.sum || rows[i].model != model {
			v.Waiting = append(v.Waiting, f)
			rows[i].data = nil
		}
	}
	return v, nil
}

// Cosines gives each admitted symbol's similarity to a query of the same model, by its number.
func (v Vectors) Cosines(query []embed.Vector, admitted []bool) []float32 {
	cosines := make([]float32, len(admitted))
	for i, f := range v.g.Files {
		vectors := unpack[defVector](v.rows[i].data)
		for j := range vectors {
			number := v.g.first[f.id] + int32(vectors[j].def)
			if !admitted[number] {
				continue
			}
			for _, window := range query {
				cosines[number] = max(cosines[number], embed.Similarity(window, vectors[j].vector[:]))
			}
		}
	}
	return cosines
}
