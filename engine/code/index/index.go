// Package index keeps the definitions of a work tree and the edges between them, up to date with the files on disk.
// It is a cache: all of it follows from those files, so it may be deleted at any time.
package index

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"mesh/engine/git"
	"mesh/engine/internal/store"
)

//go:embed schema
var schemaFiles embed.FS

func schema() store.Schema { return store.Schema{Files: schemaFiles, Expendable: true} }

// Index is one work tree's index, which any number of processes share.
type Index struct {
	tree *git.Repo
	dir  string // empty for an index that is kept only in memory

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
	if home == "" {
		return &Index{tree: tree}
	}
	name := fmt.Sprintf("%016x-%s", uint64(sumOf([]byte(tree.Root))), buildID())
	return &Index{tree: tree, dir: filepath.Join(home, name)}
}

// buildID tells this binary's indexes from those of others, whose parsers may see other things.
func buildID() string {
	info, _ := debug.ReadBuildInfo()
	return fmt.Sprintf("%08x", hash(info.Main.Version))
}

func dbIn(dir string) string { return filepath.Join(dir, "index.db") }

// Exists reports whether the work tree was ever indexed.
func (x *Index) Exists() bool { return x.dir != "" && store.Exists(dbIn(x.dir)) }

// View calls look with the code as it is on disk now. It starts again if the files change meanwhile, or the index is damaged.
func (x *Index) View(ctx context.Context, options Options, look func(*Graph) error) error {
	const attempts = 3
	var err error
	for range attempts {
		err = x.viewOnce(ctx, options, look)
		switch {
		case store.Damaged(err):
			err = errors.Join(err, x.Close(), os.RemoveAll(x.dir))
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

	if x.dir != "" {
		lock := flock.New(filepath.Join(x.dir, "refresh.lock"))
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
	if x.graph != nil && x.dir != "" && x.graph.db.Replaced() {
		_ = x.graph.db.Close() // its file is gone
		x.graph = nil
	}
	if x.graph == nil {
		db, err := x.open()
		if err != nil {
			return nil, err
		}
		x.graph = emptyGraph(x.tree, db)
	}

	g, err := x.graph.reload()
	if err != nil {
		return nil, err
	}
	x.graph = g
	return g, nil
}

func (x *Index) open() (*store.DB, error) {
	if x.dir == "" {
		return store.OpenEmpty(schema())
	}
	if !x.Exists() {
		if err := x.createFolder(); err != nil {
			return nil, err
		}
	}
	db, err := store.Open(dbIn(x.dir), schema())
	if err == nil {
		return db, nil
	}

	// Whatever is wrong with it, nothing is lost by starting again. If that fails too, the first error says more.
	if removeErr := os.RemoveAll(x.dir); removeErr != nil {
		return nil, err
	}
	if createErr := x.createFolder(); createErr != nil {
		return nil, err
	}
	return store.Open(dbIn(x.dir), schema())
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
