package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"mesh/engine/code/outline"
	"mesh/engine/embed"
	"mesh/engine/internal/store"
	"mesh/engine/rank"
)

// Embed is how text becomes vectors.
type Embed func(context.Context, string) ([]embed.Vector, error)

// meaning is one vector of one definition.
type meaning struct {
	gist   uint32 // the hash of the text that it was made from, by which the file's next version takes it over
	def    uint32
	vector [embed.VectorSize]byte
}

// EmbeddingText is the text that stands for a symbol's meaning. It is empty for one that says too little to have any.
func EmbeddingText(s Symbol, text Text) string {
	def := s.Def()
	switch {
	case def.Kind == outline.Section:
		return fmt.Sprintf("%s. %.2000s", def.Name, text.Doc)
	case text.Doc == "" && !def.Kind.IsCallable() && !def.Kind.IsType() && def.Kind != outline.Route, def.Kind == outline.Field:
		return ""
	}
	var words []string
	for _, token := range rank.Tokens(filepath.Base(s.Name())) {
		if token.Kind != rank.Identifier {
			words = append(words, token.Text)
		}
	}
	if def.Kind == outline.Route {
		words = []string{def.Name}
	}
	return fmt.Sprintf("%s. %.240s", strings.Join(words, " "), cmp.Or(text.Doc, text.Signature))
}

// Unembedded lists the files that wait for vectors, tests last.
func (g *Graph) Unembedded() ([]*File, error) {
	embedded := make([]bool, len(g.byID))
	ids, err := store.All(g.db, store.Column[int], "SELECT id FROM vectors JOIN files ON id = file AND files.sum = vectors.sum")
	for _, id := range ids {
		if id < len(embedded) {
			embedded[id] = true
		}
	}
	var sources, tests []*File
	for _, f := range g.Files {
		switch {
		case embedded[f.id]:
		case f.IsTest():
			tests = append(tests, f)
		default:
			sources = append(sources, f)
		}
	}
	return slices.Concat(sources, tests), err
}

// FillVectors embeds the files that wait for it. Without anyone to hear of its progress, it leaves them to a process that is at it already.
func (x *Index) FillVectors(ctx context.Context, model Embed, progress func(done, total int)) error {
	g, err := x.Last()
	if err != nil || x.dir == "" {
		return err
	}
	lock := flock.New(filepath.Join(x.dir, "vectors.lock"))
	defer lock.Close()
	if locked, err := lock.TryLock(); err != nil || !locked && progress == nil {
		return err
	}
	files, err := g.Unembedded()
	total, done := 0, 0
	for _, f := range files {
		total += f.Size()
	}
	for _, f := range files {
		// A file that has changed meanwhile is left for the next time.
		if err := cmp.Or(ctx.Err(), g.Embed(ctx, f, model)); err != nil && !errors.Is(err, errOvertaken) && !errors.Is(err, store.ErrBusy) {
			return err
		}
		if done += f.Size(); progress != nil {
			progress(done, total)
		}
	}
	return err
}

// Embed makes a file's vectors, for those of its symbols whose text has changed.
func (g *Graph) Embed(ctx context.Context, f *File, model Embed) error {
	texts, err := g.Texts(f)
	if err != nil {
		return err
	}
	data, err := store.Value[[]byte](g.db, "SELECT data FROM vectors WHERE file = ?", f.id)
	if err != nil {
		return err
	}
	known := map[uint32][]meaning{}
	for _, m := range unpack[meaning](data) {
		if same := known[m.gist]; len(same) == 0 || same[0].def == m.def {
			known[m.gist] = append(same, m)
		}
	}
	var meanings []meaning
	for _, s := range f.Symbols() {
		gist := EmbeddingText(s, texts[s.N])
		if key := hash(gist); gist != "" && known[key] == nil {
			vectors, err := model(ctx, gist)
			if err != nil {
				return err
			}
			for _, v := range vectors {
				known[key] = append(known[key], meaning{gist: key, vector: [embed.VectorSize]byte(v)})
			}
		}
		for _, m := range known[hash(gist)] {
			m.def = uint32(s.N)
			meanings = append(meanings, m)
		}
	}
	return g.db.WriteWithin(time.Second, func(tx *store.Tx) error {
		return tx.Exec("REPLACE INTO vectors SELECT NULL, id, sum, ? FROM files WHERE id = ? AND sum = ?", store.Derived(pack(meanings)), f.id, f.sum)
	})
}

// Vectors is those of a graph's files that have them.
type Vectors struct {
	Waiting []*File // the files that have none yet

	g    *Graph
	rows []shelved
}

// Vectors loads them.
func (g *Graph) Vectors() (Vectors, error) {
	rows, err := g.vectors.of(g)
	v := Vectors{g: g, rows: rows}
	for i, f := range g.Files {
		if rows[i].sum != f.sum {
			v.Waiting, rows[i].data = append(v.Waiting, f), nil
		}
	}
	return v, err
}

// Cosines gives each admitted symbol's similarity to a query, by its number.
func (v Vectors) Cosines(query []embed.Vector, admitted []bool) []float32 {
	cosines := make([]float32, len(admitted))
	for i, f := range v.g.Files {
		meanings := unpack[meaning](v.rows[i].data)
		for j := range meanings {
			if number := v.g.first[f.id] + int32(meanings[j].def); admitted[number] {
				for _, window := range query {
					cosines[number] = max(cosines[number], embed.Similarity(window, meanings[j].vector[:]))
				}
			}
		}
	}
	return cosines
}
