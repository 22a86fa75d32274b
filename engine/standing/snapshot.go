package standing

import (
	"fmt"
	"maps"

	"mesh/engine/internal/store"
)

// Snapshot is how a row was tied to a side branch at some moment, so that a change can be undone.
type Snapshot struct {
	landing Standing
	work    string
	ties    map[string]string // the state of each, by clone
}

// TakeSnapshot reads a row's standing and its ties.
func TakeSnapshot(r store.Reader, table Table, id string) (Snapshot, error) {
	s := Snapshot{ties: map[string]string{}}
	scanRow := func(row store.Row) error { return row.Scan(&s.landing, &s.work) }
	if err := store.Each(r, scanRow, "SELECT landing, work FROM "+string(table)+" WHERE id = ?", id); err != nil {
		return s, fmt.Errorf("reading the standing of %s: %w", id, err)
	}
	scanTie := func(row store.Row) error {
		var clone, state string
		err := row.Scan(&clone, store.Text(&state))
		s.ties[clone] = state
		return err
	}
	return s, store.Each(r, scanTie, "SELECT clone, state FROM ties WHERE entity = ?", id)
}

// Restore makes a change also take its row back to this snapshot, if the change that is being undone left it otherwise.
func (s Snapshot) Restore(tx *store.Tx, change *store.Change, left Snapshot) error {
	if s.landing == left.landing && s.work == left.work && maps.Equal(s.ties, left.ties) {
		return nil
	}
	change.Set("landing", s.landing)
	change.Set("work", s.work)
	if err := tx.Exec("DELETE FROM ties WHERE entity = ?", change.ID); err != nil {
		return err
	}
	for clone, state := range s.ties {
		if err := tx.Exec("INSERT INTO ties VALUES (?, ?, ?)", change.ID, clone, store.Derived(state)); err != nil {
			return err
		}
	}
	return nil
}
