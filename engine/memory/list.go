package memory

import (
	"fmt"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Listing asks for the newest memories.
type Listing struct {
	Limit           *int   `json:"limit" doc:"Default 10"`
	Type            Type   `json:"memory_type"`
	Tag             string `json:"tag"`
	QuarantinedOnly bool   `json:"quarantined_only" doc:"Ids and sources, no text"`
	OutOfUse        bool   `json:"-"` // the retired and replaced memories, in place of those that hold
}

// Listed is the answer to a Listing.
type Listed struct {
	Total    int      `json:"total"`
	Memories []Memory `json:"memories"`
}

// MaxListed is the highest limit of a Listing.
const MaxListed = 100_000

// Inspect lists memories, newest first.
func (s *Store) Inspect(c caller.Caller, l Listing) (Listed, error) {
	const defaultLimit = 10
	f := filter{memoryType: l.Type, tags: []string{l.Tag}}
	if err := f.check(); err != nil {
		return Listed{}, err
	}
	limit := valueOr(l.Limit, defaultLimit)
	if limit < 1 || limit > MaxListed {
		return Listed{}, fmt.Errorf("limit is %d: give 1 to %d", limit, MaxListed)
	}

	conditions, args := f.sql(s.db)
	where := current(c) + conditions
	order := "num"
	if l.QuarantinedOnly {
		reviewer := c // anyone may list them, and shownTo takes their text out below
		reviewer.Reviewing = true
		where = withheld + " AND quarantined AND " + current(reviewer) + conditions
		order = "+num" // SQLite would rather read every row in order than sort the few
	}
	if l.OutOfUse {
		where = isOutOfUse(c) + conditions
		order = "+num"
	}
	total, err := s.countWhere(c, where, args)
	if err != nil {
		return Listed{}, err
	}
	memories, err := queryMemories(s.db, "WHERE "+where+" ORDER BY "+order+" DESC LIMIT ?", append(args, limit)...)
	if err != nil {
		return Listed{}, err
	}

	for i, m := range memories {
		m.Tier = m.tier()
		memories[i] = m.shownTo(c)
	}
	if err := s.annotate(c, memories); err != nil {
		return Listed{}, err
	}
	return Listed{Total: total, Memories: memories}, nil
}

// countWhere counts the memories that meet a condition. For all the current ones, Count has a quicker way.
func (s *Store) countWhere(c caller.Caller, where string, args []any) (int, error) {
	if where == current(c) {
		counts, err := s.Count(c)
		return counts.Current, err
	}
	return store.Value[int](s.db, "SELECT count(*) FROM memories WHERE "+where, args...)
}

// Counts is how many memories a caller can and cannot see.
type Counts struct {
	Current     int `json:"current"`
	Private     int `json:"private,omitempty"` // hidden from this caller
	Quarantined int `json:"quarantined,omitempty"`
}

// Count counts memories without reading through those that everyone may see.
func (s *Store) Count(c caller.Caller) (counts Counts, err error) {
	err = store.Each(s.db, func(row store.Row) error { return row.Scan(&counts.Current, &counts.Private, &counts.Quarantined) },
		`SELECT (SELECT n FROM tallies WHERE name = 'memories') - count(*) FILTER (WHERE NOT (`+current(c)+`)),
			count(*) FILTER (WHERE private AND NOT ?1 AND superseded_by = ''),
			count(*) FILTER (WHERE quarantined AND (?1 OR NOT private) AND superseded_by = '')
		FROM memories WHERE `+withheld, c.IncludePrivate)
	return counts, err
}

// Since lists the memories stored since a time, oldest first: those of one type, or with none of all.
// It leaves out the abandoned.
func (s *Store) Since(c caller.Caller, since store.Time, only Type) ([]Memory, error) {
	types := only.Choices()
	if only != "" {
		types = []Type{only}
	}
	clauses := "WHERE type IN (SELECT value FROM json_each(?)) AND created_at >= ? AND " + current(c) +
		" AND " + notAbandoned(c) + " ORDER BY created_at, num"
	return s.queryMarked(c, clauses, store.List(types), since)
}

// queryMarked is queryMemories, with what contradicts each and whether the code has made it stale.
func (s *Store) queryMarked(c caller.Caller, clauses string, args ...any) ([]Memory, error) {
	memories, err := queryMemories(s.db, clauses, args...)
	if err != nil {
		return nil, err
	}
	if err := s.markAll(c, memories); err != nil {
		return nil, err
	}
	return memories, s.annotate(c, memories)
}

func firstN[T any](list []T, n int) []T { return list[:min(len(list), n)] }

// Decisions lists the decisions made since a time, oldest first.
func (s *Store) Decisions(c caller.Caller, since store.Time) ([]Memory, error) {
	return s.Since(c, since, Decision)
}
