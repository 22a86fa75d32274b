package memory

import (
	"mesh/engine/anchor"
	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Waiting is a memory or a conflict that waits for a person, without its text.
type Waiting struct {
	ID     string
	Memory string // the one that stands for it in a list: of a conflict, the newer
	Uses   int    // how often it was an answer on this machine
}

func (s *Store) waiting(query string, args ...any) ([]Waiting, error) {
	scan := func(row store.Row) (w Waiting, err error) {
		err = row.Scan(&w.ID, &w.Memory, &w.Uses)
		return w, err
	}
	return store.All(s.db, scan, query, args...)
}

// InDoubt lists all that Marked counts, the stale first.
func (s *Store) InDoubt(c caller.Caller) ([]Waiting, error) {
	from, args := markedFrom(c, anchor.Doubtful, anchor.Stale)
	return s.waiting("SELECT id, id, uses"+from+" ORDER BY level DESC, num DESC", args...)
}

// InConflict lists all that OpenConflicts counts, newest first. A conflict has the uses of both its sides.
func (s *Store) InConflict(c caller.Caller) ([]Waiting, error) {
	const uses = "(SELECT sum(uses) FROM memories WHERE memories.id IN (older, newer))"
	return s.waiting("SELECT id, newer, " + uses + contradictionsFrom(c, false) + " ORDER BY relations.rowid DESC")
}

// Quarantined lists the memories in quarantine, newest first.
func (s *Store) Quarantined(c caller.Caller) ([]Waiting, error) {
	return s.waiting("SELECT id, id, uses FROM memories WHERE " + withheld + " AND quarantined AND " + current(c) + " ORDER BY +num DESC")
}

// Uses tells how often each of some memories was an answer. It leaves out the ids of anything else.
func (s *Store) Uses(ids []string) (map[string]int, error) {
	listed, err := s.waiting("SELECT id, id, uses FROM memories WHERE id IN (SELECT value FROM json_each(?))", store.List(ids))
	uses := map[string]int{}
	for _, m := range listed {
		uses[m.ID] = m.Uses
	}
	return uses, err
}

// ByID returns those of some memories that c may read, with their marks.
func (s *Store) ByID(c caller.Caller, ids []string) (map[string]Memory, error) {
	memories, err := s.queryMarked(c, "WHERE id IN (SELECT value FROM json_each(?)) AND "+store.Visible(c), store.List(ids))
	byID := map[string]Memory{}
	for _, m := range memories {
		byID[m.ID] = m
	}
	return byID, err
}

// Uses is how often the memory was an answer on this machine.
func (m Memory) Uses() int { return m.uses }
