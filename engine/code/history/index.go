package history

import (
	"context"
	"embed"
	"errors"
	"os"
	"sync"
	"time"

	"mesh/engine/code/cache"
	"mesh/engine/git"
	"mesh/engine/internal/store"
)

//go:embed schema
var schemaFiles embed.FS

func schema() store.Schema { return store.Schema{Files: schemaFiles, Expendable: true} }

// patience is how long a question waits for commits to be read. The older ones are left for later.
const patience = 3 * time.Second

// Index keeps the commits that one work tree's HEAD reaches. Any number of processes share it, and it may be deleted at any time.
type Index struct {
	repo    *git.Repo
	folder  cache.Folder
	reading sync.Mutex

	mu     sync.Mutex
	db     *store.DB
	loaded *History
	refs   string // the repository's stamp when it was loaded
}

// New returns the index of a work tree, kept in a folder under home, or with no home in memory. It does no I/O.
func New(home string, repo *git.Repo) *Index {
	return &Index{repo: repo, folder: cache.For(home, repo.Root)}
}

// Read gives the history of HEAD as it is now. Of a long one that is new to the index, it gives the newest part.
func (x *Index) Read(ctx context.Context) (*History, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	h, err := x.read(ctx)
	if !store.Damaged(err) {
		return h, err
	}
	if err := x.discard(); err != nil {
		return nil, err
	}
	return x.read(ctx)
}

func (x *Index) read(ctx context.Context) (*History, error) {
	db, err := x.open()
	if err != nil {
		return nil, err
	}
	refs := x.repo.Stamp() + x.repo.EditsStamp()
	if x.loaded != nil && x.loaded.Unread == 0 && x.refs == refs {
		return x.loaded, nil
	}

	u := x.updater(db)
	if err := u.follow(ctx); err != nil {
		return nil, err
	}
	if err := u.readNewest(ctx, time.Now().Add(patience)); err != nil {
		return nil, err
	}
	now, err := stateOf(db)
	if err != nil {
		return nil, err
	}
	if x.loaded == nil || x.loaded.version != now.version {
		if err := x.reload(ctx, db, now.version); err != nil {
			return nil, err
		}
	}
	x.refs = refs
	return x.loaded, nil
}

func (x *Index) reload(ctx context.Context, db *store.DB, version int64) error {
	maySave := x.loaded == nil && x.folder.Dir != "" // a server would write it all again after each commit
	var earlier searchable
	if x.loaded != nil {
		earlier = x.loaded.searchableSoFar()
	}
	x.loaded = nil // or two long histories would be in memory at once

	h, err := load(ctx, db, x.repo, version, maySave)
	if err != nil {
		return err
	}
	h.searchable = earlier
	x.loaded = h
	return nil
}

// Update reads all the commits that the index lacks, newest first. Questions are answered meanwhile. progress may be nil.
func (x *Index) Update(ctx context.Context, progress func(done, total int)) error {
	err := x.update(ctx, progress)
	if !store.Damaged(err) {
		return err
	}
	x.mu.Lock()
	err = x.discard()
	x.mu.Unlock()
	if err != nil {
		return err
	}
	return x.update(ctx, progress)
}

func (x *Index) update(ctx context.Context, progress func(done, total int)) error {
	x.mu.Lock()
	db, err := x.open()
	x.mu.Unlock()
	if err != nil {
		return err
	}
	u := x.updater(db)
	if err := u.follow(ctx); err != nil {
		return err
	}
	return u.readAll(ctx, progress)
}

// Peek gives the newest n commits as they were last indexed, and never waits: it starts no git and creates nothing.
// It takes a file to exist until a commit deletes it. With no index, the history is empty.
func (x *Index) Peek(n int) (*History, error) {
	if !x.folder.Exists() {
		return &History{}, nil
	}
	db, err := store.Open(x.folder.Database(), schema())
	if err != nil {
		return nil, err
	}
	defer db.Close()
	return loadNewest(db, n)
}

func (x *Index) updater(db *store.DB) updater {
	return updater{db: db, repo: x.repo, dir: x.folder.Dir, reading: &x.reading, names: names{}}
}

// open returns the database. The caller holds x.mu.
func (x *Index) open() (db *store.DB, err error) {
	if x.db != nil && x.folder.Dir != "" && x.db.Replaced() {
		_ = x.close() // its file is gone
	}
	if x.db == nil {
		x.db, err = x.folder.Open(schema())
	}
	return x.db, err
}

func (x *Index) discard() error { return errors.Join(x.close(), os.RemoveAll(x.folder.Dir)) }

// Close closes the index. It opens again when it is next used.
func (x *Index) Close() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.close()
}

func (x *Index) close() error {
	if x.db == nil {
		return nil
	}
	db := x.db
	x.db = nil
	x.loaded = nil
	return db.Close()
}
