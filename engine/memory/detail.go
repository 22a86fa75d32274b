package memory

import (
	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Detail is a memory's history, with its marks and the memories that stand against or beside it.
type Detail struct {
	History
	Rivals     []Rival
	Rewordings []Memory
	Stranded   bool // it was replaced by a memory that has since been forgotten
}

// Rival is the other side of an open conflict.
type Rival struct {
	Memory
	ContradictionID string
}

// Detail tells all that is known of one memory.
func (s *Store) Detail(c caller.Caller, ref Ref) (Detail, error) {
	history, err := s.History(c, ref)
	if err != nil {
		return Detail{}, err
	}
	detail := Detail{History: history}
	if !detail.Memory.Shows(c) {
		return detail, nil
	}

	own := []Memory{detail.Memory}
	if err := s.annotate(c, own); err != nil {
		return Detail{}, err
	}
	detail.Memory = own[0]
	if detail.Memory.SupersededBy != "" {
		detail.Stranded = history.Contradiction == "" && !detail.Memory.IsRetired()
		return detail, nil
	}

	sides, err := s.openRelations(c, conflict, own)
	if err != nil {
		return Detail{}, err
	}
	for _, other := range sides[detail.Memory.ID] {
		detail.Rivals = append(detail.Rivals, Rival{other, relationID(detail.Memory.ID, other.ID)})
	}
	rewordings, err := s.openRelations(c, rewording, own)
	if err != nil {
		return Detail{}, err
	}
	detail.Rewordings = rewordings[detail.Memory.ID]
	return detail, nil
}

// Dispute is both sides of an open conflict.
type Dispute struct{ Existing, New Memory }

// Dispute returns an open conflict with its version, or nil if c can see none with that id.
func (s *Store) Dispute(c caller.Caller, id string) (d *Dispute, version int, err error) {
	ids, err := s.openSides(c, id)
	if err != nil || ids == nil {
		return nil, 0, err
	}
	version, err = store.Version(s.db, append(ids, id)...)
	if err != nil {
		return nil, 0, err
	}
	// What is shown must be read after the version, and stating the older side again makes the two change places.
	ids, err = s.openSides(c, id)
	if err != nil || ids == nil {
		return nil, 0, err
	}

	var sides []Memory
	for _, side := range ids {
		m, found, err := currentByID(s.db, c, side)
		if err != nil || !found {
			return nil, 0, err
		}
		sides = append(sides, m)
	}
	if err := s.annotate(c, sides); err != nil {
		return nil, 0, err
	}
	return &Dispute{Existing: sides[0], New: sides[1]}, version, nil
}

// openSides returns the ids of an open conflict's older and newer memory, or nil if c can see no such conflict.
func (s *Store) openSides(c caller.Caller, id string) ([]string, error) {
	scan := func(row store.Row) ([]string, error) {
		ids := make([]string, 2)
		return ids, row.Scan(&ids[0], &ids[1])
	}
	ids, _, err := store.First(s.db, scan, "SELECT older, newer"+contradictionsFrom(c, false)+" AND relations.id = ?", id)
	return ids, err
}
