package registry

import (
	"errors"
	"time"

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
		return tx.Exec("INSERT OR IGNORE INTO installs VALUES (?, ?, ?, ?, ?, ?, ?)", i.Clone, i.Base, i.Path, i.Kind, i.Host, i.Alias, i.Backup)
	})
}

// RemoveInstalls takes lines out of the manifest.
func (r *Registry) RemoveInstalls(lines []Install) error {
	return writeEach(r, lines, func(tx *store.Tx, i Install) error {
		return tx.Exec("DELETE FROM installs WHERE (clone, base, path, kind, host) = (?, ?, ?, ?, ?)", i.Clone, i.Base, i.Path, i.Kind, i.Host)
	})
}

func writeEach[T any](r *Registry, items []T, write func(*store.Tx, T) error) error {
	if len(items) == 0 {
		return nil
	}
	return r.db.Write(func(tx *store.Tx) (err error) {
		for _, item := range items {
			err = errors.Join(err, write(tx, item))
		}
		return err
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

// WasIntact reports whether a file's block was intact when last seen on a branch.
func (r *Registry) WasIntact(clone, branch, path string) (bool, error) {
	return store.Value[bool](r.db, "SELECT TRUE FROM intact WHERE clone = ? AND branch = ? AND path = ?", clone, branch, path)
}

// SetIntact records what was seen of a file's block on a branch. It writes only if that is news.
func (r *Registry) SetIntact(clone, branch, path string, intact bool) error {
	if was, err := r.WasIntact(clone, branch, path); err != nil || was == intact {
		return err
	}
	statement := "DELETE FROM intact WHERE clone = ? AND branch = ? AND path = ?"
	if intact {
		statement = "INSERT OR IGNORE INTO intact VALUES (?, ?, ?)"
	}
	return r.db.Write(func(tx *store.Tx) error { return tx.Exec(statement, clone, branch, path) })
}

// Repairs counts a file's repairs within the last period.
func (r *Registry) Repairs(path string, period time.Duration) (int, error) {
	now := store.Now()
	return store.Value[int](r.db, "SELECT count(*) FROM repairs WHERE path = ? AND at BETWEEN ? AND ?", path, now.Add(-period), now)
}

// AddRepair notes a repair, and forgets those from before the last period.
func (r *Registry) AddRepair(path string, period time.Duration) error {
	now := store.Now()
	return r.db.Write(func(tx *store.Tx) error {
		return errors.Join(tx.Exec("DELETE FROM repairs WHERE at < ?", now.Add(-period)), tx.Exec("INSERT INTO repairs VALUES (?, ?)", path, now))
	})
}

// ForgetRepairs gives a file a fresh start. It writes only if there is something to forget.
func (r *Registry) ForgetRepairs(path string) error {
	if some, err := store.Value[bool](r.db, "SELECT TRUE FROM repairs WHERE path = ? LIMIT 1", path); err != nil || !some {
		return err
	}
	return r.db.Write(func(tx *store.Tx) error { return tx.Exec("DELETE FROM repairs WHERE path = ?", path) })
}

// Contested reports whether the sidecars have given up repairing a file.
func (r *Registry) Contested(path string) (bool, error) {
	return store.Value[bool](r.db, "SELECT TRUE FROM contested WHERE path = ?", path)
}

// SetContested stops or resumes a file's repairs. It writes only if that is news.
func (r *Registry) SetContested(path string, contested bool) error {
	if was, err := r.Contested(path); err != nil || was == contested {
		return err
	}
	statement := "DELETE FROM contested WHERE path = ?"
	if contested {
		statement = "INSERT OR IGNORE INTO contested VALUES (?)"
	}
	return r.db.Write(func(tx *store.Tx) error { return tx.Exec(statement, path) })
}
