package task

import (
	"fmt"

	"mesh/engine/internal/store"
)

// Absorb copies in the whole ledger of another store. Its items are numbered after those here.
func Absorb(tx *store.Tx, from store.Reader) error {
	var tasks, goals int
	err := store.Each(tx, func(row store.Row) error { return row.Scan(&tasks, &goals) },
		"SELECT (SELECT n FROM tallies WHERE name = 'task'), (SELECT n FROM tallies WHERE name = 'goal')")
	if err != nil {
		return fmt.Errorf("reading the last task number: %w", err)
	}

	renumbered := fmt.Sprintf("short + iif(kind = 'task', %d, %d)", tasks, goals)
	if err := tx.Copy(from, "items", "short", renumbered); err != nil {
		return fmt.Errorf("copying the tasks: %w", err)
	}
	tables := []string{"dependencies", "spans", "rewrites", "reverts", "commits", "live_commits", "sightings", "links", "cursors"}
	for _, table := range tables {
		if err := tx.Copy(from, table, "", ""); err != nil {
			return fmt.Errorf("copying the %s: %w", table, err)
		}
	}
	return tx.Exec(`UPDATE tallies SET n = max(n, ifnull((SELECT max(short) FROM items WHERE kind = name), 0))
		WHERE name IN ('task', 'goal')`)
}
