package project

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"

	"mesh/engine/code/history"
	"mesh/engine/code/index"
	"mesh/engine/code/survey"
	"mesh/engine/config"
	"mesh/engine/embed"
	"mesh/engine/git"
	"mesh/engine/internal/store"
	"mesh/engine/stamp"
)

// Indexes opens each work tree's indexes of code and history once, and keeps them open.
type Indexes struct {
	// Progress hears of each source file that is read. It may be nil.
	Progress func(done, total int)
	// LongLived says that the process serves many calls, so that work in the background pays.
	LongLived bool

	settings config.Settings
	places   *Places
	stores   *Stores
	embedder *embed.Embedder
	changes  *stamp.Monitor

	mu   sync.Mutex
	open map[indexKey]*Index
}

type indexKey struct{ namespace, root string }

func keyOf(place Place) indexKey {
	return indexKey{place.Clone.Namespace, place.Root}
}

func newIndexes(settings config.Settings, places *Places, stores *Stores, embedder *embed.Embedder) *Indexes {
	return &Indexes{settings: settings, places: places, stores: stores, embedder: embedder, changes: stamp.NewMonitor(), open: map[indexKey]*Index{}}
}

// monitor is nil in a process that would not live to gain from one.
func (xs *Indexes) monitor() *stamp.Monitor {
	if !xs.LongLived {
		return nil
	}
	return xs.changes
}

// Index is a work tree's open indexes, with the work that goes on in the background for them.
type Index struct {
	*index.Index
	history        *history.Index
	unsavedHistory *history.Index // in memory, for an encrypted project

	lifetime         context.Context
	stop             context.CancelFunc
	background       sync.WaitGroup
	embedding        atomic.Bool
	readingHistory   atomic.Bool
	readingSpellings atomic.Bool
}

// Close closes the indexes. They open again when they are next used.
func (x *Index) Close() error {
	return errors.Join(x.Index.Close(), x.history.Close(), x.unsavedHistory.Close())
}

// Go runs work in the background, until the engine closes.
func (x *Index) Go(work func(context.Context)) {
	x.background.Go(func() { work(x.lifetime) })
}

// Of opens a place's index.
func (xs *Indexes) Of(ctx context.Context, place Place) (*Index, error) {
	if place.Root == "" {
		return nil, ErrNoProject
	}
	var err error
	if !xs.settings.ReadOnly {
		place, err = xs.places.Bind(ctx, place)
		if err != nil {
			return nil, err
		}
	}
	if place.Repo == nil { // git still lists the files, with the ignore rules applied
		place.Repo, err = git.Unversioned(place.Root, filepath.Join(xs.settings.Home, "run", "empty.git"))
		if err != nil {
			return nil, err
		}
	}

	xs.mu.Lock()
	defer xs.mu.Unlock()
	if x := xs.open[keyOf(place)]; x != nil {
		return x, nil
	}
	dir := xs.dirOf(place)
	if parent := filepath.Dir(dir); dir != "" && store.Exists(parent) && !store.HasRoom(parent) {
		dir = "" // the disk is read-only or full
	}
	x := &Index{
		Index:          index.New(dir, place.Repo),
		history:        history.New(historyDir(dir), place.Repo),
		unsavedHistory: history.New("", place.Repo),
	}
	x.Monitor = xs.monitor()
	x.lifetime, x.stop = context.WithCancel(context.Background())
	xs.open[keyOf(place)] = x
	return x, nil
}

// dirOf is where a place's indexes are kept. If it is "", they are kept in memory.
func (xs *Indexes) dirOf(place Place) string {
	if xs.settings.ReadOnly || place.Clone.ID == "" {
		return ""
	}
	return filepath.Join(xs.stores.Dir(place.Clone.Namespace), "code")
}

// Peek gives a place's index as it is on disk, without opening the repository or creating anything.
func (xs *Indexes) Peek(place Place) *index.Index {
	return index.New(xs.dirOf(place), &git.Repo{Root: place.Root})
}

// View gives look a place's code as it is on disk now.
func (xs *Indexes) View(ctx context.Context, place Place, look func(*index.Graph) error) error {
	x, err := xs.Of(ctx, place)
	if err != nil {
		return err
	}
	settings, _ := place.Config() // status and the brief report what is wrong with it
	options := index.Options{Exclude: settings.Code.Exclude, Progress: xs.Progress}
	return x.View(ctx, options, func(g *index.Graph) error {
		if x.Summary() == "" { // later ones are left to the sidecar, so that a question after an edit stays quick
			_ = x.Summarise(g, survey.Summary) // the brief can do without
		}
		return look(g)
	})
}

// FillVectorsSoon has a long-lived process embed the symbols in the background, so that searches become quick without a sidecar.
func (xs *Indexes) FillVectorsSoon(ctx context.Context, place Place) {
	if !xs.LongLived {
		return
	}
	x, err := xs.Of(ctx, place)
	if err != nil || x.embedding.Swap(true) {
		return
	}
	x.Go(func(ctx context.Context) {
		defer x.embedding.Store(false)
		_ = x.FillVectors(ctx, xs.embedder, nil) // the next search starts it again
	})
}

// Release frees the memory that a place's index holds, unless this process answers questions too.
func (xs *Indexes) Release(place Place) error {
	xs.mu.Lock()
	x := xs.open[keyOf(place)]
	xs.mu.Unlock()
	if x == nil || xs.LongLived {
		return nil
	}
	return x.Close()
}

func (xs *Indexes) close() error {
	xs.mu.Lock()
	defer xs.mu.Unlock()
	var err error
	for _, x := range xs.open {
		x.stop()
		x.background.Wait()
		err = errors.Join(err, x.Close())
	}
	xs.changes.Close()
	return err
}
