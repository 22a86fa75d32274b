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

	var listed Listed
	var err error
	switch {
	case l.OutOfUse:
		listed, err = s.newestOfFew(isOutOfUse(c), f, limit)
	case l.QuarantinedOnly:
		reviewer := c // anyone may list them, and shownTo takes their text out below
		reviewer.Reviewing = true
		listed, err = s.newestOfFew(withheld+" AND quarantined AND "+current(reviewer), f, limit)
	default:
		listed, err = s.newest(c, f, limit)
	}
	if err != nil {
		return Listed{}, err
	}

	for i, m := range listed.Memories {
		m.Tier = m.tier()
		listed.Memories[i] = m.shownTo(c)
	}
	if err := s.annotate(c, listed.Memories); err != nil {
		return Listed{}, err
	}
	return listed, nil
}

// newest lists the current memories that a filter admits.
func (s *Store) newest(c caller.Caller, f filter, limit int) (Listed, error) {
	total, err := s.countAdmitted(c, f)
	if err != nil {
		return Listed{}, err
	}
	nums, err := s.admitted(c, f, Newest, 0, limit, total)
	if err != nil {
		return Listed{}, err
	}
	memories, err := queryMemories(s.db, "WHERE num IN (SELECT value FROM json_each(?)) AND "+current(c)+" ORDER BY num DESC", store.List(nums))
	return Listed{Total: total, Memories: memories}, err
}

// newestOfFew is newest for a condition that few memories meet. SQLite would rather read every row in order than sort those.
func (s *Store) newestOfFew(condition string, f filter, limit int) (Listed, error) {
	conditions, args := f.sql(s.db)
	where := "WHERE " + condition + conditions
	total, err := store.Value[int](s.db, "SELECT count(*) FROM memories "+where, args...)
	if err != nil {
		return Listed{}, err
	}
	memories, err := queryMemories(s.db, where+" ORDER BY +num DESC LIMIT ?", append(args, limit)...)
	return Listed{Total: total, Memories: memories}, err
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
