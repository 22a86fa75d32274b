package registry

import (
	"mesh/engine/internal/store"
)

// Install is a line of the manifest: one thing that Mesh keeps in one file, for one host.
type Install struct {
	Clone  string // empty if it is for the user, in every project
	Base   string // what Path is relative to
	Path   string
	Kind   string
	Host   string
	Alias  string // the file's name on every machine
	Backup string // the file as Mesh first found it; empty if there was none
}

// Installs is a clone's manifest, with every line about the user's files, which all clones share.
func (r *Registry) Installs(clone string) ([]Install, error) {
	return store.All(r.db, func(row store.Row) (i Install, err error) {
		err = row.Scan(&i.Clone, &i.Base, &i.Path, &i.Kind, &i.Host, &i.Alias, &i.Backup)
		return i, err
	}, "SELECT clone, base, path, kind, host, alias, backup FROM installs WHERE clone = ? OR base = 'user' ORDER BY base, path", clone)
}

// AddInstall adds to the manifest. A line that is there stays.
func (r *Registry) AddInstall(i Install) error {
	return r.db.Write(func(tx *store.Tx) error {
		return tx.Exec("INSERT OR IGNORE INTO installs VALUES (?, ?, ?, ?, ?, ?, ?)",
			i.Clone, i.Base, i.Path, i.Kind, i.Host, i.Alias, i.Backup)
	})
}

// RemoveInstalls takes lines out of the manifest.
func (r *Registry) RemoveInstalls(lines []Install) error {
	return writeEach(r, lines, func(tx *store.Tx, i Install) error {
		return tx.Exec("DELETE FROM installs WHERE (clone, base, path, kind, host) = (?, ?, ?, ?, ?)",
			i.Clone, i.Base, i.Path, i.Kind, i.Host)
	})
}

func writeEach[T any](r *Registry, items []T, write func(*store.Tx, T) error) error {
	if len(items) == 0 {
		return nil
	}
	return r.db.Write(func(tx *store.Tx) error {
		for _, item := range items {
			if err := write(tx, item); err != nil {
				return err
			}
		}
		return nil
	})
}

// AddFolders notes folders that Mesh has created.
func (r *Registry) AddFolders(paths []string) error {
	return writeEach(r, paths, func(tx *store.Tx, path string) error {
		return tx.Exec("INSERT OR IGNORE INTO folders VALUES (?)", path)
	})
}

// CreatedFolder reports whether Mesh created a folder.
func (r *Registry) CreatedFolder(path string) (bool, error) {
	return store.Value[bool](r.db, "SELECT TRUE FROM folders WHERE path = ?", path)
}

// ForgetFolder notes that a folder is gone.
func (r *Registry) ForgetFolder(path string) error {
	return r.db.Write(func(tx *store.Tx) error { return tx.Exec("DELETE FROM folders WHERE path = ?", path) })
}

// SetUpRoots lists the projects that are set up.
func (r *Registry) SetUpRoots() ([]string, error) {
	return store.All(r.db, store.Column[string], "SELECT root FROM clones WHERE set_up ORDER BY root")
}
