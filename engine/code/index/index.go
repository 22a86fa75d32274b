// Package index keeps the definitions of a work tree and the edges between them, up to date with the files on disk.
// It is a cache: all of it follows from those files, so it may be deleted at any time.
package index

import (
	"context"
	"embed"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"mesh/engine/code/cache"
	"mesh/engine/git"
	"mesh/engine/internal/store"
	"mesh/engine/stamp"
)

//go:embed schema
var schemaFiles embed.FS

func schema() store.Schema { return store.Schema{Files: schemaFiles, Expendable: true} }

// Index is one work tree's index, which any number of processes share.
type Index struct {
	// Monitor spares a long-lived process the look at each file. It may be nil, and is set before the index is used.
	Monitor *stamp.Monitor

	tree   *git.Repo
	folder cache.Folder

	mu    sync.Mutex
	graph *Graph // as last loaded
}

// Options says how to bring an index up to date.
type Options struct {
	Exclude  []string              // patterns, as in .gitignore
	Progress func(done, total int) // hears of each file that is read; may be nil
}

// New returns the index of a work tree, kept in a folder under home, or with no home in memory. It does no I/O.
func New(home string, tree *git.Repo) *Index {
	return &Index{tree: tree, folder: cache.For(home, tree.Root)}
}

// Exists reports whether the work tree was ever indexed.
func (x *Index) Exists() bool { return x.folder.Exists() }

// View calls look with the code as it is on disk now. It starts again if the files change meanwhile, or the index is damaged.
func (x *Index) View(ctx context.Context, options Options, look func(*Graph) error) error {
	const attempts = 3
	var err error
	for range attempts {
		err = x.viewOnce(ctx, options, look)
		switch {
		case store.Damaged(err):
			err = errors.Join(err, x.Close(), os.RemoveAll(x.folder.Dir))
		case !errors.Is(err, errOvertaken):
			return err
		}
	}
	return err
}

func (x *Index) viewOnce(ctx context.Context, options Options, look func(*Graph) error) error {
	g, err := x.current(ctx, options)
	if err != nil {
		return err
	}
	return look(g)
}

// errOvertaken means that a file was indexed anew while an answer was being made from its old version.
var errOvertaken = errors.New("the files keep changing while Mesh reads them: try again")

// MustRetry reports whether View starts again after an error, if it is given it.
func MustRetry(err error) bool { return store.Damaged(err) || errors.Is(err, errOvertaken) }

// Last returns the code as it was last indexed, without a look at the files.
func (x *Index) Last() (*Graph, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.load()
}

// current brings the index up to date with the files, and returns its graph.
func (x *Index) current(ctx context.Context, options Options) (*Graph, error) {
	const lockRetry = 10 * time.Millisecond
	x.mu.Lock()
	defer x.mu.Unlock()
	g, err := x.load()
	if err != nil {
		return nil, err
	}
	d := g.drift(options)
	if d.isEmpty() {
		return g, nil
	}

	if x.folder.Dir != "" {
		lock := flock.New(filepath.Join(x.folder.Dir, "refresh.lock"))
		if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
			return nil, err
		}
		defer lock.Close()
		latest, err := x.load()
		if err != nil {
			return nil, err
		}
		if latest != g { // whoever held the lock may have done the work
			g = latest
			d = latest.drift(options)
		}
	}

	if err := g.refresh(ctx, d, options); err != nil {
		return nil, err
	}
	return x.load()
}

// load returns the graph as it is stored. The caller holds x.mu.
func (x *Index) load() (*Graph, error) {
	if x.graph != nil && x.folder.Dir != "" && x.graph.db.Replaced() {
		_ = x.graph.db.Close() // its file is gone
		x.graph = nil
	}
	if x.graph == nil {
		db, err := x.folder.Open(schema())
		if err != nil {
			return nil, err
		}
		x.graph = emptyGraph(x.tree, db, x.Monitor)
	}

	g, err := x.graph.reload()
	if err != nil {
		return nil, err
	}
	x.graph = g
	return g, nil
}

// Close closes the index. It opens again when it is next used.
func (x *Index) Close() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.graph == nil {
		return nil
	}
	db := x.graph.db
	x.graph = nil
	return db.Close()
}
