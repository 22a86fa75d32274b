package memory

import (
	"errors"
	"fmt"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/internal/erasure"
	"mesh/engine/internal/store"
)

// Ref names a memory.
type Ref struct {
	MemoryID string `json:"memory_id" required:"true"`
}

// Forgotten is the outcome of forgetting.
type Forgotten struct {
	Status   string   `json:"status"`
	Count    int      `json:"count,omitempty"` // when it was by tag
	Warnings []string `json:"warnings,omitempty"`
	IDs      []string `json:"-"`
	// Stranded is the memories that the forgotten ones had replaced. They stay out of use until they are restored.
	Stranded []Memory `json:"-"`
}

// minForgetPrefix is longer than other prefixes, because forgetting cannot be undone.
const minForgetPrefix = 8

// Forget erases a memory's text everywhere in the store, and leaves a tombstone.
func (s *Store) Forget(c caller.Caller, ref Ref) (Forgotten, error) {
	out, err := s.forget(c, func(r store.Reader) ([]Memory, error) {
		m, err := findChangeable(r, c, ref.MemoryID, minForgetPrefix)
		if errors.Is(err, ErrNotFound) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		return []Memory{m}, store.CheckUnchanged(r, c, m.ID)
	})
	out.Count = 0
	return out, err
}

// ForgetChosen forgets all the chosen memories, or none of them.
func (s *Store) ForgetChosen(c caller.Caller, chosen []Chosen) (Forgotten, error) {
	return s.forget(c, func(r store.Reader) ([]Memory, error) { return findChosen(r, c, chosen) })
}

// Tagged lists every memory with a tag that c may read, superseded ones too.
func (s *Store) Tagged(c caller.Caller, tag string) ([]Memory, error) { return tagged(s.db, c, tag) }

func tagged(r store.Reader, c caller.Caller, tag string) ([]Memory, error) {
	f := filter{tags: []string{tag}}
	if err := f.check(); err != nil {
		return nil, err
	}
	if len(f.tags) == 0 {
		return nil, errors.New("the tag is empty: give one")
	}
	conditions, args := f.sql(r)
	return queryMemories(r, "WHERE "+store.Visible(c)+conditions, args...)
}

// ForgetTagged forgets all that Tagged lists, or none of it.
func (s *Store) ForgetTagged(c caller.Caller, tag string) (Forgotten, error) {
	return s.forget(c, func(r store.Reader) ([]Memory, error) { return tagged(r, c, tag) })
}

func (s *Store) forget(c caller.Caller, choose func(store.Reader) ([]Memory, error)) (Forgotten, error) {
	out := Forgotten{Status: "deleted"}
	err := s.db.Write(func(tx *store.Tx) error {
		chosen, err := choose(tx)
		if err != nil {
			return err
		}
		all, notes, err := withRivals(tx, c, chosen)
		if err != nil {
			return err
		}
		for _, m := range all {
			if err := m.mayBeChangedBy(c); err != nil {
				return err
			}
			if err := s.erase(tx, m, m.change(c, "forgotten")); err != nil {
				return err
			}
			out.IDs = append(out.IDs, m.ID)
		}
		out.Count = len(all)
		out.Warnings = notes
		return nil
	})
	if err != nil || out.Count == 0 {
		return Forgotten{Status: "not_found"}, err
	}
	if err := s.db.Scrub(); err != nil {
		out.Warnings = append(out.Warnings, "a copy may remain: "+err.Error())
	}
	for _, id := range out.IDs {
		replaced, _ := replacedBy(s.db, id) // a remark is not worth a failure
		for _, old := range replaced {
			out.Stranded = append(out.Stranded, old.shownTo(c))
			out.Warnings = append(out.Warnings, "memory "+old.ID+", which it replaced, stays superseded and keeps its text; "+
				"`mesh update "+old.ID[:8]+" --restore` brings it back, or forget it too if need be")
		}
	}
	return out, nil
}

func (s *Store) erase(tx *store.Tx, m Memory, tombstone *store.Change) error {
	if err := s.dropQuotes(tx, m); err != nil {
		return err
	}
	if err := unindex(tx, m); err != nil {
		return fmt.Errorf("taking %s out of the index: %w", m.ID, err)
	}
	if err := s.putVectors(tx, m.num, nil); err != nil {
		return fmt.Errorf("removing the vectors of %s: %w", m.ID, err)
	}
	if err := unrelate(tx, tombstone.By, m, true); err != nil {
		return fmt.Errorf("removing the conflicts of %s: %w", m.ID, err)
	}
	return tx.Erase(tombstone)
}

// dropQuotes deletes the unanswered questions and sessions' last words that may quote a memory, in any wording that its history still has.
func (s *Store) dropQuotes(tx *store.Tx, m Memory) error {
	text, err := erasure.Read(tx, m.ID, slices.Concat([]string{m.Content}, m.Tags, m.Files)...)
	if err != nil {
		return err
	}
	s.usage.dropGaps(text.MayBeQuotedBy)
	return text.DropQuotes(tx)
}
