package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"mesh/engine/audit"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
)

// openStore is a namespace's database, with the caches that go with it.
type openStore struct {
	db       *store.DB
	memories *memory.Store
	audit    *audit.Log
	flush    *time.Timer // writes what reads have gathered
	flushDue atomic.Bool

	prepareAudit sync.Once
	alive        sessionSet
	footprints   task.Footprints
}

// flushDelay is how long audit rows and use counts gather before they are written.
const flushDelay = 500 * time.Millisecond

func (s *openStore) flushSoon() {
	if !s.flushDue.Swap(true) {
		s.flush.Reset(flushDelay)
	}
}

// flushNow is best effort, and never brings back a store that was deleted.
func (s *openStore) flushNow() {
	if s.flushDue.Swap(false) && !s.db.Replaced() {
		_ = errors.Join(s.memories.FlushUsage(), s.renewClaims(), s.audit.Flush())
	}
}

func (s *openStore) encrypted() bool { return s.db.Key().Data != nil }

func (s *openStore) close() error {
	s.flush.Stop()
	s.flushNow()
	return errors.Join(s.audit.Close(), s.db.Close())
}

func (e *Engine) projectDir(namespace string) string {
	return filepath.Join(e.Settings.Home, "projects", namespace)
}

// StorePath is where a namespace's database is, or would be.
func (e *Engine) StorePath(namespace string) string {
	return filepath.Join(e.projectDir(namespace), "mesh.db")
}

// HasStore reports whether anything was ever stored in a namespace.
func (e *Engine) HasStore(namespace string) bool {
	return namespace != "" && store.WasMade(e.StorePath(namespace))
}

// Namespaces lists those that have a store.
func (e *Engine) Namespaces() ([]string, error) {
	entries, err := os.ReadDir(e.projectDir(""))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		if entry.IsDir() && e.HasStore(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// storeFor opens a namespace's store. Unless it may create one, a namespace without a store gets an empty stand-in.
func (e *Engine) storeFor(namespace string, create bool) (*openStore, error) {
	if !create && !e.HasStore(namespace) {
		namespace = ""
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if s := e.stores[namespace]; s != nil {
		if namespace == "" || !s.db.Replaced() {
			return s, nil
		}
		delete(e.stores, namespace)
		_ = s.close() // its file is gone, or has another codec; the caches go with it
	}
	open := store.OpenEmpty
	if namespace != "" {
		open = func(schema store.Schema) (*store.DB, error) { return store.Open(e.StorePath(namespace), schema) }
	}
	db, err := open(e.schema(namespace))
	if err != nil {
		return nil, fault{err}
	}
	s := &openStore{db: db, memories: memory.NewStore(db, e.Embedder), audit: audit.New(filepath.Join(e.projectDir(namespace), "audit.db"))}
	s.flush = time.AfterFunc(math.MaxInt64, s.flushNow)
	e.stores[namespace] = s
	return s, nil
}

// ErrBusy is wrapped by the error of a write that gave up waiting for another process.
var ErrBusy = store.ErrBusy

// ErrNewer is wrapped by the error for a database that a later Mesh has migrated.
var ErrNewer = store.ErrNewer

// SQLite is the version of SQLite in this binary, and an error if it lacks FTS5.
func SQLite() (version string, err error) { return store.Library() }

// CheckHome fails if the data folder is there and takes no writes.
func (e *Engine) CheckHome() error {
	if home := e.Settings.Home; !e.Settings.ReadOnly && store.Exists(home) && !store.HasRoom(home) {
		return fmt.Errorf("nothing can be stored in %s: free some disk space, or make it writable", home)
	}
	return nil
}

// CheckStore has SQLite examine a namespace's database.
func (e *Engine) CheckStore(namespace string) error {
	s, err := e.storeFor(namespace, false)
	if err != nil {
		return err
	}
	verdict, err := store.Value[string](s.db, "PRAGMA quick_check(1)")
	if err == nil && verdict != "ok" {
		err = fmt.Errorf("%s is damaged (%s); %s", e.StorePath(namespace), guard.OneLine(verdict), s.db.Remedy())
	}
	return err
}

// FillVectors embeds the memories of a namespace that were stored without the model.
func (e *Engine) FillVectors(ctx context.Context, namespace string, progress func(filled int)) error {
	if e.Settings.ReadOnly || !e.HasStore(namespace) || !e.Embedder.Available() {
		return nil
	}
	s, err := e.storeFor(namespace, false)
	if err != nil {
		return err
	}
	return s.memories.FillVectors(ctx, progress)
}
