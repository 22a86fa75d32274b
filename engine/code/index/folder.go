package index

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"mesh/engine/internal/store"
)

// rootFile, in an index's folder, has the path of the work tree.
const rootFile = "root"

// createFolder prepares a new index's folder. Agents make and drop work trees all the time, so it starts from a copy
// of another's index, in which most files need no parsing and no new vectors. It also removes indexes of no more use.
func (x *Index) createFolder() error {
	if err := os.MkdirAll(x.dir, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(x.dir, rootFile), []byte(x.tree.Root), 0o600); err != nil {
		return err
	}
	home := filepath.Dir(x.dir)
	siblings, err := os.ReadDir(home)
	if err != nil {
		return err
	}

	for _, sibling := range siblings {
		dir := filepath.Join(home, sibling.Name())
		sameBuild := strings.HasSuffix(dir, buildID())
		if sameBuild && !x.Exists() && store.Exists(dbIn(dir)) {
			_ = x.copyFrom(dir) // it only saves time
		}
		if isOrphan(dir) || !sameBuild && isIdle(sibling) {
			_ = os.RemoveAll(dir) // the next new index tries again
		}
	}
	return nil
}

// isOrphan reports whether an index's work tree is gone.
func isOrphan(dir string) bool {
	root, _ := os.ReadFile(filepath.Join(dir, rootFile)) // it may be in the making
	return len(root) > 0 && !store.Exists(string(root))
}

// isIdle spares the index of an older Mesh that still runs, which would only build it again.
func isIdle(folder os.DirEntry) bool {
	info, err := folder.Info()
	return err == nil && time.Since(info.ModTime()) > 24*time.Hour
}

func (x *Index) copyFrom(dir string) error {
	db, err := store.Open(dbIn(dir), schema())
	if err != nil {
		return err
	}
	defer db.Close()
	return db.Clone(dbIn(x.dir), schema())
}
