package registry

import (
	"fmt"
	"path/filepath"

	"mesh/engine/config"
	"mesh/engine/internal/store"
)

// IdentifyFolder finds the project without git around dir, also where it has been moved within its disk.
// If mayWrite is set, it records the move.
func (r *Registry) IdentifyFolder(dir string, mayWrite bool) (Clone, error) {
	clone, _, err := r.folderAround(dir)
	if err != nil {
		return Clone{}, err
	}
	current := clone
	for root := dir; root != clone.Root && root != filepath.Dir(root); root = filepath.Dir(root) {
		moved, found, err := r.folderMovedTo(root)
		if err != nil {
			return Clone{}, err
		}
		if found {
			clone = moved
			current = moved
			current.Root = root
			break
		}
	}
	if clone.ID == "" {
		return Clone{}, nil
	}
	if current.gitDirID == "" { // it was set up before Mesh noted inodes
		current.gitDirID = dirID(current.Root)
	}
	if current != clone && mayWrite {
		// What cannot be written now is found out again next time.
		_ = r.db.WriteUnsynced(briefWait, func(tx *store.Tx) error {
			return tx.Exec("UPDATE clones SET root = ?, git_dir_id = ? WHERE id = ?", current.Root, current.gitDirID, current.ID)
		})
	}
	return current, nil
}

// folderMovedTo finds the project that had root's inode, and is gone from where it was. A new folder
// may get a deleted one's inode, so its .mesh.toml must name the project's namespace as well.
func (r *Registry) folderMovedTo(root string) (Clone, bool, error) {
	id := dirID(root)
	if id == "" {
		return Clone{}, false, nil
	}
	candidates, err := store.All(r.db, scanClone, selectClone+"WHERE NOT has_git AND git_dir_id = ?", id)
	if err != nil {
		return Clone{}, false, fmt.Errorf("looking for a project that has moved: %w", err)
	}
	for _, clone := range candidates {
		settings, _ := config.LoadProject(root) // a broken file names no namespace
		if settings.Namespace == clone.Namespace && dirID(clone.Root) != id {
			return clone, true, nil
		}
	}
	return Clone{}, false, nil
}
