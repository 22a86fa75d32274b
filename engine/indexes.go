package engine

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"

	"mesh/engine/code"
	"mesh/engine/code/index"
	"mesh/engine/code/survey"
	"mesh/engine/git"
	"mesh/engine/internal/store"
)

var errNoProject = errors.New("there is no project here: change to a repository, or run `mesh init` in this folder")

// openIndex is a work tree's code index, and the filling in of its vectors.
type openIndex struct {
	*index.Index
	life    context.Context
	end     context.CancelFunc
	filling atomic.Bool
	filler  sync.WaitGroup
	browsed browsed
}

func (x *openIndex) close() error {
	x.end()
	x.filler.Wait()
	return x.Close()
}

// indexHome is where a place's indexes are kept, or "" if they may not be.
func (e *Engine) indexHome(place Place) string {
	if e.Settings.ReadOnly || place.Clone.ID == "" {
		return ""
	}
	return filepath.Join(e.projectDir(place.Clone.Namespace), "code")
}

func indexKey(place Place) string { return place.Clone.Namespace + "\n" + place.Root }

func (e *Engine) indexOf(ctx context.Context, place Place) (*openIndex, error) {
	if place.Root == "" {
		return nil, errNoProject
	}
	var err error
	if !e.Settings.ReadOnly {
		err = e.bind(ctx, &place)
	}
	if err == nil && place.Repo == nil {
		place.Repo, err = git.Unversioned(place.Root, filepath.Join(e.Settings.Home, "run", "empty.git"))
	}
	if err != nil {
		return nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	key := indexKey(place)
	if e.indexes[key] == nil {
		home := e.indexHome(place)
		if dir := filepath.Dir(home); home != "" && store.Exists(dir) && !store.HasRoom(dir) {
			home = "" // a read-only or full disk: the index is kept in memory
		}
		x := &openIndex{Index: index.New(home, place.Repo)}
		x.life, x.end = context.WithCancel(context.Background())
		e.indexes[key] = x
	}
	return e.indexes[key], nil
}

// viewCode gives look a place's code as it is on disk now.
func (e *Engine) viewCode(ctx context.Context, place Place, look func(*index.Graph) error) error {
	x, err := e.indexOf(ctx, place)
	if err != nil {
		return err
	}
	settings, _ := place.Config() // status and the brief report what is wrong with it
	return x.View(ctx, index.Options{Exclude: settings.Code.Exclude, Progress: e.Indexing}, func(g *index.Graph) error {
		if x.Summary() == "" { // later ones are left to the sidecar, so that a question after an edit stays quick
			_ = x.Summarise(g, survey.Summary) // the brief can do without
		}
		return look(g)
	})
}

// viewLinked is viewCode for several projects at once.
func (e *Engine) viewLinked(ctx context.Context, projects []*Project, seen []code.Linked, look func([]code.Linked) error) error {
	switch {
	case len(projects) == 0:
		return look(seen)
	case projects[0].Root == "":
		return e.viewLinked(ctx, projects[1:], seen, look)
	}
	return e.viewCode(ctx, projects[0].Place, func(g *index.Graph) error {
		return e.viewLinked(ctx, projects[1:], append(seen, code.Link(g)), look)
	})
}

// IndexCode brings a place's index, and the line that the brief has from it, up to date.
func (e *Engine) IndexCode(ctx context.Context, place Place) (graph *index.Graph, err error) {
	x, err := e.indexOf(ctx, place)
	if err != nil {
		return nil, err
	}
	err = e.viewCode(ctx, place, func(g *index.Graph) error {
		graph = g
		return x.Summarise(g, survey.Summary)
	})
	return graph, err
}

// CodeCensus counts a place's code as it was last indexed, or is nil if it never was. It reads no source file.
func (e *Engine) CodeCensus(ctx context.Context, place Place) (*index.Census, error) {
	if !e.peekIndex(place).Exists() {
		return nil, nil
	}
	x, err := e.indexOf(ctx, place)
	if err != nil || !x.Exists() {
		return nil, err
	}
	g, err := x.Last()
	if err != nil {
		return nil, err
	}
	return new(g.Census()), nil
}

func (e *Engine) peekIndex(place Place) *index.Index {
	return index.New(e.indexHome(place), &git.Repo{Root: place.Root})
}

// FillCodeVectors embeds the symbols that wait for a vector, unless another process is at it.
func (e *Engine) FillCodeVectors(ctx context.Context, place Place, progress func(done, total int)) error {
	if e.Settings.ReadOnly || !e.Embedder.Available() {
		return nil
	}
	x, err := e.indexOf(ctx, place)
	if err != nil {
		return err
	}
	return x.FillVectors(ctx, e.Embedder.EmbedBackground, progress)
}

// fillSoon has the vectors follow in the background, so that they do not depend on a sidecar.
func (e *Engine) fillSoon(ctx context.Context, place Place) {
	x, err := e.indexOf(ctx, place)
	if err != nil || !e.Lasting || x.filling.Swap(true) {
		return
	}
	x.filler.Go(func() {
		defer x.filling.Store(false)
		_ = x.FillVectors(x.life, e.Embedder.EmbedBackground, nil) // the next search starts it again
	})
}

// ReleaseCode frees the memory that a place's index holds, unless this process answers questions too.
func (e *Engine) ReleaseCode(place Place) error {
	e.mu.Lock()
	x := e.indexes[indexKey(place)]
	e.mu.Unlock()
	if x == nil || e.Lasting {
		return nil
	}
	return x.Close()
}
