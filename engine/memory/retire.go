package memory

import (
	"fmt"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Nothing is what a retired memory is superseded by. No memory has this id,
// so to an earlier release it reads like a successor that was forgotten.
const Nothing = "00000000000000000000"

// IsRetired reports whether a person took the memory out of use without putting another in its place.
func (m Memory) IsRetired() bool { return m.SupersededBy == Nothing }

// isOutOfUse is the condition for the retired and replaced memories that c may read.
func isOutOfUse(c caller.Caller) string {
	return withheld + " AND " + store.Visible(c) + " AND NOT " + unreplaced(c)
}

// supersessionEvent is the type of the event that gives a memory a successor, or with "" takes it away.
func supersessionEvent(successor string) string {
	if successor == "" {
		return "restored"
	}
	return "superseded"
}

func setSuccessor(tx *store.Tx, c caller.Caller, m Memory, successor string) error {
	change := m.change(c, supersessionEvent(successor))
	change.Set("superseded_by", successor)
	return tx.Update(change)
}

// retire takes a memory out of recall and the brief. It keeps its text and history.
func retire(tx *store.Tx, c caller.Caller, m Memory) error {
	m, err := reinstate(tx, c, m)
	if err != nil {
		return err
	}
	if m.SupersededBy != "" {
		return fmt.Errorf("memory %.8s is out of use already", m.ID)
	}
	return setSuccessor(tx, c, m, Nothing)
}

// restore brings back a memory that was retired, or whose successor was forgotten.
func restore(tx *store.Tx, c caller.Caller, m Memory) error {
	conflictID := relationID(m.ID, m.SupersededBy)
	disputed, err := store.Value[bool](tx, "SELECT TRUE FROM relations WHERE id = ?", conflictID)
	if err != nil {
		return err
	}
	if disputed {
		return fmt.Errorf("memory %.8s was replaced by %.8s, which is still there: "+
			"reopen their conflict on its page, or with `mesh conflicts --undo %.8s`", m.ID, m.SupersededBy, conflictID)
	}
	return setSuccessor(tx, c, m, "")
}
