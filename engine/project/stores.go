package project

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"mesh/engine/config"
	"mesh/engine/embed"
	"mesh/engine/internal/store"
	"mesh/engine/secret"
	"mesh/engine/tally"
)

// Stores opens each namespace's store once, and keeps it open.
type Stores struct {
	home     string
	embedder *embed.Embedder
	keys     *secret.Keeper

	mu   sync.Mutex
	open map[string]*Store // by namespace
}

func newStores(settings config.Settings, embedder *embed.Embedder, keys *secret.Keeper) *Stores {
	return &Stores{home: settings.Home, embedder: embedder, keys: keys, open: map[string]*Store{}}
}

// OpenError is the error of a store that does not open. No other input to the call would avoid it.
type OpenError struct{ error }

func (e OpenError) Unwrap() error { return e.error }

// Dir is the folder that holds all of a namespace.
func (ss *Stores) Dir(namespace string) string {
	return filepath.Join(ss.home, "projects", namespace)
}

// Path is where a namespace's database is, or would be.
func (ss *Stores) Path(namespace string) string {
	return filepath.Join(ss.Dir(namespace), storeFile)
}

// Has reports whether anything was ever stored in a namespace.
func (ss *Stores) Has(namespace string) bool {
	return namespace != "" && store.WasMade(ss.Path(namespace))
}

// Tally is a namespace's counts. One without a store keeps none.
func (ss *Stores) Tally(namespace string) tally.Log {
	if !ss.Has(namespace) {
		return tally.Log{}
	}
	return tally.New(filepath.Join(ss.Dir(namespace), "tally"))
}

// Namespaces lists those that have a store.
func (ss *Stores) Namespaces() ([]string, error) {
	entries, err := os.ReadDir(ss.Dir(""))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		if entry.IsDir() && ss.Has(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}

// Open opens a namespace's store. A namespace without one gets an empty stand-in, so that reading creates nothing.
func (ss *Stores) Open(namespace string) (*Store, error) {
	return ss.get(namespace, false)
}

// Create opens a namespace's store, and makes it if there is none.
func (ss *Stores) Create(namespace string) (*Store, error) {
	return ss.get(namespace, true)
}

const standIn = ""

func (ss *Stores) get(namespace string, create bool) (*Store, error) {
	if !create && !ss.Has(namespace) {
		namespace = standIn
	}
	ss.mu.Lock()
	defer ss.mu.Unlock()
	if s := ss.open[namespace]; s != nil {
		if namespace == standIn || !s.DB.Replaced() {
			return s, nil
		}
		// Its file is gone, or has another key now. The caches go with it.
		delete(ss.open, namespace)
		_ = s.close()
	}

	db, err := ss.openDB(namespace)
	if err != nil {
		return nil, OpenError{err}
	}
	s := newStore(db, ss.Dir(namespace), ss.embedder)
	s.Memories.Tally = ss.Tally(namespace)
	ss.open[namespace] = s
	return s, nil
}

func (ss *Stores) openDB(namespace string) (*store.DB, error) {
	if namespace == standIn {
		return store.OpenEmpty(ss.Schema(namespace))
	}
	return store.Open(ss.Path(namespace), ss.Schema(namespace))
}

// Schema returns the schema for a namespace's store or a copy of it, with the means to open it if it is encrypted.
func (ss *Stores) Schema(namespace string) store.Schema {
	schema := store.Project()
	schema.Unwrap = func(wrapped string) ([]byte, error) {
		key, err := ss.keys.Unwrap(namespace, wrapped)
		if err != nil {
			return nil, fmt.Errorf("%s is encrypted, and %w", namespace, err)
		}
		return key, nil
	}
	return schema
}

// Close closes a namespace's store, if this process has it open.
func (ss *Stores) Close(namespace string) error {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	s := ss.open[namespace]
	if s == nil {
		return nil
	}
	delete(ss.open, namespace)
	return s.close()
}

// each visits every open store, even after one has failed.
func (ss *Stores) each(visit func(*Store) error) error {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	var err error
	for _, s := range ss.open {
		err = errors.Join(err, visit(s))
	}
	return err
}

// takeAll hands over the open stores, to be closed.
func (ss *Stores) takeAll() []*Store {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	stores := slices.Collect(maps.Values(ss.open))
	clear(ss.open)
	return stores
}
