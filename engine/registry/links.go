package registry

import "mesh/engine/internal/store"

// Link is another project that a clone may read.
type Link struct {
	Clone     string `json:"-"`
	Root      string `json:"root"`
	Namespace string `json:"namespace"`
}

// Links lists a clone's links.
func (r *Registry) Links(clone string) ([]Link, error) {
	return store.All(r.db, func(row store.Row) (l Link, err error) {
		err = row.Scan(&l.Clone, &l.Root, &l.Namespace)
		return l, err
	}, "SELECT other, links.root, namespace FROM links JOIN clones ON id = other WHERE clone = ? ORDER BY links.root", clone)
}

// Link lets a clone read another.
func (r *Registry) Link(clone string, to Link) error {
	return r.db.Write(func(tx *store.Tx) error {
		return tx.Exec("REPLACE INTO links VALUES (?, ?, ?)", clone, to.Clone, to.Root)
	})
}

// Unlink undoes Link.
func (r *Registry) Unlink(clone string, to Link) error {
	return r.db.Write(func(tx *store.Tx) error {
		return tx.Exec("DELETE FROM links WHERE clone = ? AND other = ?", clone, to.Clone)
	})
}
