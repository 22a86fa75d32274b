// Package registry is what Mesh knows about this machine, across projects: which
// repository has which namespace, what was installed where, and what is broken.
package registry

import (
	"embed"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"mesh/engine/internal/store"
)

//go:embed schema
var files embed.FS

// Registry is registry.db.
type Registry struct{ db *store.DB }

// Path is where the registry under home is, or would be.
func Path(home string) string { return filepath.Join(home, "registry.db") }

func schema() store.Schema {
	return store.Schema{
		Files:  files,
		Afresh: "move it away, and in each project run `mesh init --namespace NAME` with its name from `mesh namespaces list`",
	}
}

// IsSnapshot reports whether a file is the snapshot of the registry under home.
func IsSnapshot(home string, file fs.FileInfo) bool {
	snapshot, _ := os.Stat(store.SnapshotOf(Path(home))) // SameFile is false for nil
	return os.SameFile(file, snapshot)
}

// Restore replaces the registry under home, and returns where it kept what was there.
func Restore(home string, snapshot io.Reader) (kept string, err error) {
	return store.Restore(Path(home), schema(), snapshot, nil)
}

// Exists reports whether Mesh has ever recorded anything under home.
func Exists(home string) bool { return store.WasMade(Path(home)) }

// Open opens the registry under home, creating it if need be.
func Open(home string) (*Registry, error) {
	db, err := store.Open(Path(home), schema())
	if err != nil {
		return nil, err
	}
	return &Registry{db}, nil
}

// Empty stands in for a registry that does not exist, so that reading creates nothing.
func Empty() (*Registry, error) {
	db, err := store.OpenEmpty(schema())
	if err != nil {
		return nil, err
	}
	return &Registry{db}, nil
}

// DB is for the network, which keeps its tables here.
func (r *Registry) DB() *store.DB { return r.db }

// Replaced reports whether the file was removed or swapped since it was opened.
func (r *Registry) Replaced() bool { return r.db.Replaced() }

// Close closes the registry.
func (r *Registry) Close() error { return r.db.Close() }
