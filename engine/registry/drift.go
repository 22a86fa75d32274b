package registry

import (
	"time"

	"mesh/engine/internal/store"
)

// WasIntact reports whether a file's block was intact when last seen on a branch.
func (r *Registry) WasIntact(clone, branch, path string) (bool, error) {
	return store.Value[bool](r.db, "SELECT TRUE FROM intact WHERE clone = ? AND branch = ? AND path = ?", clone, branch, path)
}

// SetIntact records what was seen of a file's block on a branch. It writes only if that is a change.
func (r *Registry) SetIntact(clone, branch, path string, intact bool) error {
	was, err := r.WasIntact(clone, branch, path)
	if err != nil || was == intact {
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
		if err := tx.Exec("DELETE FROM repairs WHERE at < ?", now.Add(-period)); err != nil {
			return err
		}
		return tx.Exec("INSERT INTO repairs VALUES (?, ?)", path, now)
	})
}

// ForgetRepairs gives a file a fresh start. It writes only if there is something to forget.
func (r *Registry) ForgetRepairs(path string) error {
	some, err := store.Value[bool](r.db, "SELECT TRUE FROM repairs WHERE path = ? LIMIT 1", path)
	if err != nil || !some {
		return err
	}
	return r.db.Write(func(tx *store.Tx) error { return tx.Exec("DELETE FROM repairs WHERE path = ?", path) })
}

// Contested reports whether the sidecars have given up repairing a file.
func (r *Registry) Contested(path string) (bool, error) {
	return store.Value[bool](r.db, "SELECT TRUE FROM contested WHERE path = ?", path)
}

// SetContested stops or resumes a file's repairs. It writes only if that is a change.
func (r *Registry) SetContested(path string, contested bool) error {
	was, err := r.Contested(path)
	if err != nil || was == contested {
		return err
	}
	statement := "DELETE FROM contested WHERE path = ?"
	if contested {
		statement = "INSERT OR IGNORE INTO contested VALUES (?)"
	}
	return r.db.Write(func(tx *store.Tx) error { return tx.Exec(statement, path) })
}
