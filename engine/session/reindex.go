package session

import (
	"fmt"

	"mesh/engine/internal/store"
)

// Reindex rebuilds the indexed terms, after the store's codec has changed.
// What sessions were told is known only by its hash, so they may be told it once more.
func Reindex(tx *store.Tx) error {
	type touch struct{ session, term, path string }
	touches, err := store.All(tx, func(row store.Row) (t touch, err error) {
		err = row.Scan(&t.session, &t.term, store.Text(&t.path))
		return t, err
	}, "SELECT session, term, path FROM touches")
	if err != nil {
		return fmt.Errorf("reading the edited files: %w", err)
	}
	for _, t := range touches {
		err := tx.Exec("UPDATE touches SET term = ? WHERE session = ? AND term = ?", tx.Term(t.path), t.session, t.term)
		if err != nil {
			return fmt.Errorf("indexing an edited file: %w", err)
		}
	}
	return tx.Exec("DELETE FROM told")
}
