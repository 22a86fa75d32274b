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

// unembedded lists the files that wait for vectors of a model, the most useful first.
func (g *Graph) unembedded(model string) ([]*File, error) {
	const query = "SELECT id FROM vectors JOIN files ON id = file AND files.sum = vectors.sum WHERE model = ? AND NOT partial"
	ids, err := store.All(g.db, store.Column[int], query, model)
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

// FillVectors embeds the files that wait for it, so that no search has to.
// If another process is at it already, it goes on only to report progress.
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
	files, err := g.unembedded(model)
	if err != nil {
		return err
	}
	if len(files) == 0 {
		return nil
	}
	if err := g.prepareSketches(ctx, embedder); err != nil {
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
		err := g.fill(ctx, f, model, embedder.EmbedBackground)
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

// prepareSketches spares the next search from making them.
func (g *Graph) prepareSketches(ctx context.Context, embedder *embed.Embedder) error {
	if _, err := embedder.EmbedBackground(ctx, ""); err != nil { // so that none are made from a damaged model
		return err
	}
	if sketcher, err := embedder.Sketcher(); err == nil {
		all := slices.Repeat([]bool{true}, g.Size())
		_, _ = g.Sketches(ctx, sketcher, all) // a search tries again, and says what fails
		return sketcher.Close()
	}
	return nil
}

// fill makes all the vectors that a file lacks.
func (g *Graph) fill(ctx context.Context, f *File, model string, embedText Embed) error {
	stored, err := g.storedVectors(f, model)
	if err != nil {
		return err
	}
	row, err := g.withVectorsOf(ctx, f.Symbols(), stored, embedText)
	if err != nil {
		return err
	}
	return g.db.WriteWithin(time.Second, row.save)
}
