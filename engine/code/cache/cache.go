// Package cache keeps a database for each work tree, of things that can be worked out again.
package cache

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"mesh/engine/internal/store"
)

// rootFile, in a folder, has the path of the work tree.
const rootFile = "root"

// Folder is the place of one work tree's database.
type Folder struct {
	Dir  string // empty for a database that is kept only in memory
	root string
}

// For gives a work tree's folder under home or, with no home, a place in memory. It does no I/O.
func For(home, root string) Folder {
	if home == "" {
		return Folder{}
	}
	name := fmt.Sprintf("%016x-%s", xxhash.Sum64String(root), buildID())
	return Folder{Dir: filepath.Join(home, name), root: root}
}

// buildID tells this binary's folders from those of others, which may see other things in the same input.
func buildID() string {
	info, _ := debug.ReadBuildInfo()
	return fmt.Sprintf("%08x", uint32(xxhash.Sum64String(info.Main.Version)))
}

// Database is the path of the folder's database.
func (f Folder) Database() string { return filepath.Join(f.Dir, "index.db") }

// Exists reports whether there is a database on disk.
func (f Folder) Exists() bool { return f.Dir != "" && store.Exists(f.Database()) }

// Open opens the database, and creates it if it is missing or cannot be opened.
func (f Folder) Open(schema store.Schema) (*store.DB, error) {
	if f.Dir == "" {
		return store.OpenEmpty(schema)
	}
	if !f.Exists() {
		if err := f.create(schema); err != nil {
			return nil, err
		}
	}
	db, err := store.Open(f.Database(), schema)
	if err == nil {
		return db, nil
	}

	// Whatever is wrong with it, nothing is lost by starting again. If that fails too, the first error says more.
	if removeErr := os.RemoveAll(f.Dir); removeErr != nil {
		return nil, err
	}
	if createErr := f.create(schema); createErr != nil {
		return nil, err
	}
	return store.Open(f.Database(), schema)
}

// WriteFile keeps a plain file, under a home whose folders have no databases.
func (f Folder) WriteFile(name string, content []byte) error {
	if !store.Exists(f.Dir) {
		if err := f.create(store.Schema{}); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(f.Dir, name), content, 0o600)
}

// create prepares a new folder. Agents make and drop work trees all the time, so it starts from a copy
// of another's database, in which most of the work is done. It also removes folders of no more use.
func (f Folder) create(schema store.Schema) error {
	if err := os.MkdirAll(f.Dir, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(f.Dir, rootFile), []byte(f.root), 0o600); err != nil {
		return err
	}
	home := filepath.Dir(f.Dir)
	entries, err := os.ReadDir(home)
	if err != nil {
		return err
	}

	for _, entry := range entries {
		sibling := Folder{Dir: filepath.Join(home, entry.Name())}
		sameBuild := strings.HasSuffix(sibling.Dir, buildID())
		if sameBuild && !f.Exists() && sibling.Exists() {
			_ = f.copyFrom(sibling, schema) // it only saves time
		}
		if sibling.isOrphan() || !sameBuild && isIdle(entry) {
			_ = os.RemoveAll(sibling.Dir) // the next new folder tries again
		}
	}
	return nil
}

// isOrphan reports whether the folder's work tree is gone.
func (f Folder) isOrphan() bool {
	root, _ := os.ReadFile(filepath.Join(f.Dir, rootFile)) // it may be in the making
	return len(root) > 0 && !store.Exists(string(root))
}

// isIdle spares the folder of an older Mesh that still runs, which would only build it again.
func isIdle(folder os.DirEntry) bool {
	info, err := folder.Info()
	return err == nil && time.Since(info.ModTime()) > 24*time.Hour
}

func (f Folder) copyFrom(other Folder, schema store.Schema) error {
	db, err := store.Open(other.Database(), schema)
	if err != nil {
		return err
	}
	defer db.Close()
	return db.Clone(f.Database(), schema)
}
