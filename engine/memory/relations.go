package memory

import (
	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// The kinds of relation between two memories.
const (
	conflict  = "conflict"
	rewording = "rewording" // only earlier releases record these, and they hide nothing
)

// relationID is the same on every machine, whichever memory is named first.
func relationID(a, b string) string { return store.IDOf(min(a, b) + max(a, b)) }

// relationChange starts a change to a relation's row.
func relationChange(c caller.Caller, eventType, id string, shareable bool) *store.Change {
	return &store.Change{Table: "relations", ID: id, Type: eventType, By: c, At: store.Now(), Shareable: shareable}
}

// relate opens a conflict between two memories, unless they have had one.
func relate(tx *store.Tx, c caller.Caller, a, b Memory) error {
	id := relationID(a.ID, b.ID)
	kind, err := store.Value[string](tx, "SELECT kind FROM relations WHERE id = ?", id)
	if err != nil || kind == conflict {
		return err
	}
	if kind == rewording {
		change := relationChange(c, "restated", id, a.Shareable() && b.Shareable())
		change.Set("kind", conflict)
		return tx.Update(change)
	}

	older, newer := a, b
	if a.statedAfter(b) {
		older, newer = b, a
	}
	change := relationChange(c, store.Created, id, a.Shareable() && b.Shareable())
	change.Set("kind", conflict)
	change.Set("older", older.ID)
	change.Set("newer", newer.ID)
	return tx.Create(change)
}

// openConflict returns the id of the open conflict between two memories, if any. Whoever has just
// stated m means it by "new", so m becomes that side even if it was stored first.
func openConflict(tx *store.Tx, c caller.Caller, existing, m Memory) (string, error) {
	id := relationID(existing.ID, m.ID)
	newer, err := store.Value[string](tx, "SELECT newer FROM relations WHERE id = ? AND kind = ? AND resolution = ''", id, conflict)
	if err != nil || newer == "" {
		return "", err
	}
	if newer == m.ID {
		return id, nil
	}

	change := relationChange(c, "restated", id, m.Shareable())
	change.Set("older", existing.ID)
	change.Set("newer", m.ID)
	return id, tx.Update(change)
}

// unrelate drops a memory's links, when its text changes or goes. Unless all is set, one by
// which a memory was superseded stays, since it is the way to undo that.
func unrelate(tx *store.Tx, c caller.Caller, m Memory, all bool) error {
	ids, err := store.All(tx, store.Column[string],
		"SELECT id FROM relations WHERE (older = ?1 OR newer = ?1) AND (?2 OR resolution IN ('', 'both'))", m.ID, all)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if err := tx.Erase(relationChange(c, "dropped", id, m.Shareable())); err != nil {
			return err
		}
	}
	return nil
}
