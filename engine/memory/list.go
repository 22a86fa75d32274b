package memory

import (
	"errors"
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
}

// Listed is the answer to a Listing.
type Listed struct {
	Total    int      `json:"total"`
	Memories []Memory `json:"memories"`
}

// MaxListed is the highest limit of a Listing.
const MaxListed = 100_000

// Inspect lists memories, newest first.
func (s *Store) Inspect(c caller.Caller, l Listing) (out Listed, err error) {
	f := filter{memoryType: l.Type, tags: []string{l.Tag}}
	if err := f.check(); err != nil {
		return out, err
	}
	limit := valueOr(l.Limit, 10)
	if limit < 1 || limit > MaxListed {
		return out, fmt.Errorf("limit is %d: give 1 to %d", limit, MaxListed)
	}
	conditions, args := f.sql(s.db)
	where, order := "WHERE "+current(c)+conditions, "num"
	if l.QuarantinedOnly {
		counter := c
		counter.Reviewing = true
		where = "WHERE " + withheld + " AND quarantined AND " + current(counter) + conditions
		order = "+num" // SQLite would rather read every row in order than sort the few
	}
	if conditions == "" && !l.QuarantinedOnly {
		var counts Counts
		counts, err = s.Count(c)
		out.Total = counts.Current
	} else {
		out.Total, err = store.Value[int](s.db, "SELECT count(*) FROM memories "+where, args...)
	}
	if err != nil {
		return out, err
	}
	out.Memories, err = store.All(s.db, scanMemory, selectMemory+where+" ORDER BY "+order+" DESC LIMIT ?", append(args, limit)...)
	for i, m := range out.Memories {
		m.Tier = m.tier()
		out.Memories[i] = m.shownTo(c)
	}
	return out, errors.Join(err, s.annotate(c, out.Memories))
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

// Focus narrows Key.
type Focus struct {
	Personal bool   // only what follows the user into every project
	Branch   string // the one that is checked out; what was learned on others comes last
}

// Key returns up to n of the memories that most deserve a place in the brief: the pinned,
// then by turns the passing and the lasting, so that neither crowds the other out.
func (s *Store) Key(c caller.Caller, n int, focus Focus) ([]Memory, error) {
	return s.key(c, n, filter{minConfidence: staleBelow, personal: focus.Personal, freshIn: c.Worktree}, focus.Branch)
}

func (s *Store) key(c caller.Caller, n int, f filter, branch string) ([]Memory, error) {
	conditions, args := f.sql(s.db)
	var byStanding [pinned + 1][]Memory
	for standing := range byStanding {
		order := "warmth DESC, num DESC"
		if standing == pinned {
			order = authoritySQL + " DESC, " + order
		}
		list, err := store.All(s.db, scanMemory, selectMemory+"INDEXED BY memories_by_retention WHERE "+current(c)+conditions+
			" AND standing = ? ORDER BY "+order+" LIMIT ?", append(args, standing, n)...)
		if err != nil {
			return nil, fmt.Errorf("listing the key memories: %w", err)
		}
		byStanding[standing] = list
	}
	var key, afterthoughts []Memory
	for i := range n {
		for _, list := range byStanding[:pinned] {
			switch {
			case i >= len(list):
			case list[i].tier() == Cold || list[i].isForeignTo(branch):
				afterthoughts = append(afterthoughts, list[i])
			default:
				key = append(key, list[i])
			}
		}
	}
	key = append(pinsFirst(byStanding[pinned], key), afterthoughts...)
	key, _, err := s.oneTruth(c, key[:min(len(key), n)], func(m Memory) bool {
		admitted, _ := store.Value[bool](s.db, "SELECT TRUE FROM memories WHERE num = ?"+conditions, append([]any{m.num}, args...)...) // in doubt, out
		return admitted
	})
	if err != nil {
		return nil, err
	}
	key, err = s.personsSideFirst(c, withoutOutdated(key), f)
	return withoutOutdated(key), err
}

// isForeignTo reports whether the memory was learned on some other side branch.
func (m Memory) isForeignTo(branch string) bool { return m.Branch != "" && m.Branch != branch }

// Since lists the memories stored since a time, oldest first: those of one type, or with none of all.
func (s *Store) Since(c caller.Caller, since store.Time, only Type) ([]Memory, error) {
	types := only.Choices()
	if only != "" {
		types = []Type{only}
	}
	return s.marked(c, "WHERE type IN (SELECT value FROM json_each(?)) AND created_at >= ? AND "+current(c)+" ORDER BY created_at, num", store.List(types), since)
}

// marked selects memories, with what contradicts them and whether they are stale.
func (s *Store) marked(c caller.Caller, where string, args ...any) ([]Memory, error) {
	memories, err := store.All(s.db, scanMemory, selectMemory+where, args...)
	if err != nil {
		return nil, err
	}
	return memories, s.markAll(c, memories)
}

// Decisions lists the decisions made since a time, oldest first.
func (s *Store) Decisions(c caller.Caller, since store.Time) ([]Memory, error) {
	return s.Since(c, since, Decision)
}
