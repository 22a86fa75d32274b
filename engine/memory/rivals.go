package memory

import (
	"fmt"

	"mesh/engine/caller"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// A rival is an edit of a memory that lost to a teammate's concurrent edit, kept as a memory in conflict with the first.

// RivalID is the id of the rival that is made of an edit. It comes from the edit's, so every replica makes the same one.
func RivalID(editID string) string { return store.IDOf(editID) }

// KeepRival stores an edit that lost.
func (s *Store) KeepRival(tx *store.Tx, by caller.Caller, winnerID, id string, content guard.Text, at store.Time) error {
	winner, found, err := currentByID(tx, caller.Caller{}, winnerID)
	if err != nil || !found {
		return err
	}
	change := Memory{ID: id, Privacy: store.Privacy{Quarantined: content.GivesOrders()}}.change(by, store.Created)
	change.At = min(at, winner.confirmedAt-1) // the text that won reads as the newer
	change.Text("content", content)
	change.Set("type", winner.Type)
	change.Set("quarantined", content.GivesOrders())
	change.Local("author", by.Author())
	change.Local("created_at", change.At)
	change.Local("confirmed_at", change.At)
	finish, err := s.Rewrite(tx, id, func() error { return tx.Create(change) })
	if err != nil {
		return err
	}
	if err := finish(); err != nil {
		return err
	}
	rival, err := find(tx, id, store.MinPrefix)
	if err != nil {
		return err
	}
	return relate(tx, by, rival, winner)
}

// rivalsOf lists the rivals of a memory that are still here: those that nobody has edited or settled, and the rest.
func rivalsOf(r store.Reader, id string) (open, settled []Memory, err error) {
	edits, err := store.All(r, store.Column[string], "SELECT id FROM events WHERE entity = ? AND type != 'created' ORDER BY clock", id)
	if err != nil {
		return nil, nil, fmt.Errorf("listing the edits of %s: %w", id, err)
	}
	for _, edit := range edits {
		rival, found, err := stored(r, RivalID(edit))
		if err != nil {
			return nil, nil, err
		}
		if !found {
			continue
		}
		// The events tell, since the conflict itself goes when the memory is reworded or forgotten.
		isOpen, err := store.Value[bool](r, `SELECT NOT EXISTS (SELECT 1 FROM events WHERE entity = ? AND type = 'resolved')
			AND NOT EXISTS (SELECT 1 FROM events WHERE entity = ? AND type = 'updated')`, relationID(rival.ID, id), rival.ID)
		if err != nil {
			return nil, nil, err
		}
		if isOpen {
			open = append(open, rival)
		} else {
			settled = append(settled, rival)
		}
	}
	return open, settled, nil
}

// WithdrawRivals lets a memory's unsettled rivals share its fate: it forgets them, or else makes them private.
// It reports whether there were any.
func (s *Store) WithdrawRivals(tx *store.Tx, id string, forget bool) (bool, error) {
	rivals, _, err := rivalsOf(tx, id)
	if err != nil {
		return false, err
	}
	for _, rival := range rivals {
		if forget {
			err = s.erase(tx, rival, rival.change(caller.Caller{}, "forgotten"))
		} else { // also one that is private already, since that may be only a teammate's withdrawal
			rival.LocalOnly = true
			change := rival.change(caller.Caller{}, "updated")
			change.Set("private", true)
			err = tx.Update(change)
		}
		if err != nil {
			return false, err
		}
	}
	return len(rivals) > 0, nil
}

// withRivals adds to some memories that c is forgetting their unsettled rivals, and says what it did with each rival.
func withRivals(r store.Reader, c caller.Caller, chosen []Memory) (all []Memory, notes []string, err error) {
	listed := map[string]bool{}
	for _, m := range chosen {
		listed[m.ID] = true
	}
	all = chosen
	for next := 0; next < len(all); next++ {
		open, settled, err := rivalsOf(r, all[next].ID)
		if err != nil {
			return nil, nil, err
		}
		for i, rival := range append(open, settled...) {
			if listed[rival.ID] {
				continue
			}
			listed[rival.ID] = true
			if i >= len(open) || rival.mayBeChangedBy(c) != nil {
				notes = append(notes, "memory "+rival.ID+" began as another wording of it, and keeps its text; forget it too if need be")
				continue
			}
			all = append(all, rival)
			notes = append(notes, "memory "+rival.ID+", another wording of it that was made at the same time, went with it")
		}
	}
	return all, notes, nil
}
