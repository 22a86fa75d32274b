package memory

import (
	"cmp"
	"errors"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Detail is a memory's history, with its marks and the memories that stand against or beside it.
type Detail struct {
	History
	Rivals     []Rival
	Rewordings []Memory
}

// Rival is the other side of an open conflict.
type Rival struct {
	Memory
	ContradictionID string
}

// Detail tells all that is known of one memory.
func (s *Store) Detail(c caller.Caller, ref Ref) (out Detail, err error) {
	if out.History, err = s.History(c, ref); err != nil || !out.Memory.Shows(c) {
		return out, err
	}
	own := []Memory{out.Memory}
	ties, tiesErr := s.ties(c, own)
	err = s.annotate(c, own)
	if out.Memory = own[0]; out.Memory.SupersededBy == "" {
		for _, t := range ties[out.Memory.ID] {
			if t.kind == conflict {
				out.Rivals = append(out.Rivals, Rival{t.other, relationID(out.Memory.ID, t.other.ID)})
			} else {
				out.Rewordings = append(out.Rewordings, t.other)
			}
		}
	}
	return out, cmp.Or(tiesErr, err)
}

// Dispute is both sides of an open conflict.
type Dispute struct{ Existing, New Memory }

// Dispute returns an open conflict with its version, or nil if c can see none with that id.
func (s *Store) Dispute(c caller.Caller, id string) (d *Dispute, version int, err error) {
	var older, newer string
	sides := func() error {
		older, newer = "", ""
		return store.Each(s.db, func(row store.Row) error { return row.Scan(&older, &newer) },
			"SELECT older, newer"+contradictionsFrom(c, false)+" AND relations.id = ?", id)
	}
	if err := sides(); err != nil || older == "" {
		return nil, 0, err
	}
	version, err = store.Version(s.db, id, older, newer)
	err = errors.Join(err, sides()) // stating the older again makes the two change places
	existing, hasExisting, existingErr := byID(s.db, c, older)
	latest, hasNew, newErr := byID(s.db, c, newer)
	if err := errors.Join(err, existingErr, newErr); err != nil || !hasExisting || !hasNew {
		return nil, 0, err
	}
	both := []Memory{existing, latest}
	err = s.annotate(c, both)
	return &Dispute{both[0], both[1]}, version, err
}

// InQuarantine returns a memory that waits in quarantine, or nil if c can see none with that id.
func (s *Store) InQuarantine(c caller.Caller, id string) (*Memory, error) {
	m, found, err := byID(s.db, c, id)
	if !found || !m.Quarantined {
		return nil, err
	}
	return &m, err
}
