package memory

import "mesh/engine/internal/store"

// A memory is unfiled if it came to the shared namespace only because its writer was in no project.
// Nobody meant it for every project, so it reaches none, even as a preference or a pin.

// isPersonal reports whether a memory is of the kind that follows the user from shared into every project.
func (m Memory) isPersonal() bool { return m.Pinned || m.Type == Preference }

func setUnfiled(tx *store.Tx, id string, unfiled bool) error {
	return tx.Exec("UPDATE memories SET unfiled = ?1 WHERE id = ?2 AND unfiled != ?1", unfiled, id)
}

// inheritReach lets the successor of a memory that held in every project hold there too.
func inheritReach(tx *store.Tx, old, successor Memory) error {
	if !old.isPersonal() {
		return nil
	}
	return tx.Exec("UPDATE memories SET unfiled = FALSE WHERE id = ? AND unfiled AND NOT (SELECT unfiled FROM memories WHERE id = ?)", successor.ID, old.ID)
}

// unfiledWarnings tells the writer of a preference or a pin that it reaches no project.
func unfiledWarnings(r store.Reader, m Memory) ([]string, error) {
	if !m.isPersonal() {
		return nil, nil
	}
	unfiled, err := store.Value[bool](r, "SELECT unfiled FROM memories WHERE id = ?", m.ID)
	if err != nil || !unfiled {
		return nil, err
	}
	return []string{"this folder is in no project, so no project is told of this; " +
		"for a memory that should hold in all of them, store it again and name the namespace shared"}, nil
}
