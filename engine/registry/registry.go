// Package registry is what Mesh knows about this machine, across projects: which
// repository has which namespace, what was installed where, and what is broken.
package registry

import (
	"embed"
	"path/filepath"

	"mesh/engine/internal/store"
)

//go:embed schema
var files embed.FS

// Registry is registry.db.
type Registry struct{ db *store.DB }

func pathIn(home string) string { return filepath.Join(home, "registry.db") }

// Exists reports whether Mesh has ever recorded anything under home.
func Exists(home string) bool { return store.Exists(pathIn(home)) }

// Open opens the registry under home, creating it if need be.
func Open(home string) (*Registry, error) {
	db, err := store.Open(pathIn(home), store.Schema{Files: files})
	if err != nil {
		return nil, err
	}
	return &Registry{db}, nil
}

// Empty stands in for a registry that does not exist, so that reading creates nothing.
func Empty() (*Registry, error) {
	db, err := store.OpenEmpty(store.Schema{Files: files})
	return &Registry{db}, err
}

// DB is for the network, which keeps its tables here.
func (r *Registry) DB() *store.DB { return r.db }

// Replaced reports whether the file was removed or swapped since it was opened.
func (r *Registry) Replaced() bool { return r.db.Replaced() }

// Close closes the registry.
func (r *Registry) Close() error { return r.db.Close() }
