package memory

import (
	"context"
	"fmt"
	"time"

	"mesh/engine/caller"
	"mesh/engine/choice"
	"mesh/engine/field"
	"mesh/engine/internal/store"
	"mesh/engine/tally"
)

// Keep is how a conflict is settled: which memory goes on holding.
type Keep string

const (
	KeepNew      Keep = "new"
	KeepExisting Keep = "existing"
	KeepBoth     Keep = "both"
	unsettled    Keep = ""
)

// Choices lists the ways to settle a conflict.
func (Keep) Choices() []Keep { return []Keep{KeepNew, KeepExisting, KeepBoth} }

// Contradiction is two memories that cannot both hold.
type Contradiction struct {
	ID               string `json:"id"`
	NewMemoryID      string `json:"new_memory_id"`
	NewContent       string `json:"new_content"`
	ExistingMemoryID string `json:"existing_memory_id"`
	ExistingContent  string `json:"existing_content"`
	Kept             Keep   `json:"kept,omitempty"`
}

// ContradictionListing asks for the open conflicts, or the settled ones.
type ContradictionListing struct {
	Resolved bool `json:"resolved"`
}

// ContradictionList is the answer to a ContradictionListing.
type ContradictionList struct {
	Count          int             `json:"count"`
	Contradictions []Contradiction `json:"contradictions"` // the newest, if there are very many
}

const maxContradictions = 50

// contradictionsFrom is the conflicts both of whose sides c may read. An open one ends when either side is superseded.
func contradictionsFrom(c caller.Caller, resolved bool) string {
	side := current(c) + " AND " + notAbandoned(c)
	state := "resolution = ''"
	if resolved {
		side = store.Visible(c)
		state = "resolution != ''"
	}
	return fmt.Sprintf(` FROM relations
		CROSS JOIN (SELECT id AS new_id, content AS new_content FROM memories WHERE %[1]s) ON new_id = newer
		CROSS JOIN (SELECT id AS old_id, content AS old_content FROM memories WHERE %[1]s) ON old_id = older
		WHERE kind = 'conflict' AND %s`, side, state)
}

// OpenConflicts counts the conflicts that wait to be settled.
func (s *Store) OpenConflicts(c caller.Caller) (int, error) {
	return store.Value[int](s.db, "SELECT count(*)"+contradictionsFrom(c, false))
}

// Contradictions lists conflicts, newest first.
func (s *Store) Contradictions(c caller.Caller, l ContradictionListing) (ContradictionList, error) {
	from := contradictionsFrom(c, l.Resolved)
	count, err := store.Value[int](s.db, "SELECT count(*)"+from)
	if err != nil {
		return ContradictionList{}, err
	}
	query := "SELECT id, newer, new_content, older, old_content, resolution" + from + " ORDER BY relations.rowid DESC LIMIT ?"
	newest, err := store.All(s.db, scanContradiction, query, maxContradictions)
	if err != nil {
		return ContradictionList{}, err
	}
	return ContradictionList{Count: count, Contradictions: newest}, nil
}

func scanContradiction(row store.Row) (k Contradiction, err error) {
	err = row.Scan(&k.ID, &k.NewMemoryID, store.Text(&k.NewContent), &k.ExistingMemoryID, store.Text(&k.ExistingContent), &k.Kept)
	return k, err
}

// Resolution settles a conflict, or settles it again another way.
type Resolution struct {
	ContradictionID string `json:"contradiction_id" required:"true"`
	Keep            Keep   `json:"keep" doc:"Default both"`
	Undo            bool   `json:"-"` // open it again instead
	Was             *Keep  `json:"-"` // for taking a verdict back: how it must stand now, which is empty if it is open
}

// Resolve supersedes the memory that lost. It keeps its history, and comes back if the conflict is settled otherwise.
func (s *Store) Resolve(ctx context.Context, c caller.Caller, r Resolution) error {
	if err := choice.Pick("keep", &r.Keep, KeepBoth); err != nil {
		return err
	}
	if r.Undo {
		r.Keep = unsettled
	}

	var older, newer Memory
	err := s.db.Write(func(tx *store.Tx) error {
		id, err := store.Resolve(tx, "relations WHERE kind = 'conflict'", r.ContradictionID, store.MinPrefix)
		if err != nil {
			return err
		}
		if id == "" {
			return fmt.Errorf("%w %.40q here; the list of contradictions has the ids", ErrNoConflict, r.ContradictionID)
		}
		older, newer, err = sidesOf(tx, id)
		if err != nil {
			return err
		}
		if err := store.CheckUnchanged(tx, c, older.ID, newer.ID, id); err != nil {
			return err
		}
		if err := r.checkWas(tx, id); err != nil {
			return err
		}
		return settle(tx, c, id, r.Keep)
	})
	if err != nil {
		return err
	}

	replacesOlder := r.Keep == KeepNew && older.SupersededBy == ""
	replacesNewer := r.Keep == KeepExisting && newer.SupersededBy == ""
	if replacesOlder || replacesNewer {
		s.Tally.AddOne(tally.Corrected)
	}

	// A side that was superseded may be back, and has missed whatever was learned meanwhile.
	for _, side := range []Memory{older, newer} {
		if side.SupersededBy == "" {
			continue
		}
		if err := s.recheck(side, s.embedder.Begin(ctx, side.Content), time.Minute); err != nil {
			return err
		}
	}
	return nil
}

// checkWas refuses to take a verdict back if another has followed it.
func (r Resolution) checkWas(reader store.Reader, id string) error {
	if r.Was == nil {
		return nil
	}
	now, err := resolutionOf(reader, id)
	if err != nil {
		return err
	}
	if now != *r.Was {
		return field.ErrChangedSince
	}
	return nil
}

func resolutionOf(r store.Reader, id string) (Keep, error) {
	return store.Value[Keep](r, "SELECT resolution FROM relations WHERE id = ?", id)
}

// sidesOf reads the two memories of a relation.
func sidesOf(r store.Reader, id string) (older, newer Memory, err error) {
	var olderID, newerID string
	scan := func(row store.Row) error { return row.Scan(&olderID, &newerID) }
	if err := store.Each(r, scan, "SELECT older, newer FROM relations WHERE id = ?", id); err != nil {
		return older, newer, err
	}
	older, err = find(r, olderID, store.MinPrefix)
	if err != nil {
		return older, newer, err
	}
	newer, err = find(r, newerID, store.MinPrefix)
	return older, newer, err
}

// settle records how a conflict ends, and supersedes or restores its sides to match.
func settle(tx *store.Tx, c caller.Caller, id string, keep Keep) error {
	older, newer, err := sidesOf(tx, id)
	if err != nil {
		return err
	}
	loser, winner := older, newer
	if keep == KeepExisting {
		loser, winner = newer, older
	}
	if err := setSuperseded(tx, c, winner, loser, false); err != nil {
		return err
	}
	if err := setSuperseded(tx, c, loser, winner, keep == KeepNew || keep == KeepExisting); err != nil {
		return err
	}

	change := relationChange(c, "resolved", id, older.Shareable() && newer.Shareable())
	change.Set("kind", conflict)
	change.Set("resolution", keep)
	return tx.Update(change)
}

// setSuperseded makes m superseded by rival, or no longer so.
func setSuperseded(tx *store.Tx, c caller.Caller, m, rival Memory, lost bool) error {
	var successor string
	switch {
	case lost && m.SupersededBy == "":
		if !rival.Shareable() && m.Privacy != rival.Privacy {
			return fmt.Errorf("memory %s is private or in quarantine, so it cannot replace %s", rival.ID, m.ID)
		}
		if rival.SupersededBy != "" && rival.SupersededBy != m.ID {
			return fmt.Errorf("memory %s was itself superseded by %s, so it cannot replace %s", rival.ID, rival.SupersededBy, m.ID)
		}
		successor = rival.ID
	case !lost && m.SupersededBy == rival.ID:
		successor = ""
	default:
		return nil
	}
	if err := m.mayBeChangedBy(c); err != nil {
		return err
	}
	return setSuccessor(tx, c, m, successor)
}

// supersede retires old in favour of m, as a settled conflict, so that it can be undone like one.
func supersede(tx *store.Tx, c caller.Caller, old, m Memory) error {
	if old.IsRetired() { // it is out of use, as was asked
		return nil
	}
	if old.SupersededBy != "" && old.SupersededBy != m.ID {
		return fmt.Errorf("memory %s was already superseded by %s: supersede that one", old.ID, old.SupersededBy)
	}
	if err := relate(tx, c, old, m); err != nil {
		return err
	}

	id := relationID(old.ID, m.ID)
	newer, err := store.Value[string](tx, "SELECT newer FROM relations WHERE id = ?", id)
	if err != nil {
		return err
	}
	if newer == m.ID {
		return settle(tx, c, id, KeepNew)
	}
	return settle(tx, c, id, KeepExisting)
}
