package memory

import (
	"cmp"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/standing"
)

// openRelations finds, for each of some memories, the current ones that have an unsettled relation of one kind with it.
func (s *Store) openRelations(c caller.Caller, kind string, memories []Memory) (map[string][]Memory, error) {
	type relation struct{ own, other string }
	scan := func(row store.Row) (r relation, err error) {
		err = row.Scan(&r.own, &r.other)
		return r, err
	}
	const query = `SELECT older, newer FROM json_each(?1) CROSS JOIN relations ON older = value WHERE resolution = '' AND +kind = ?2
		UNION ALL SELECT newer, older FROM json_each(?1) CROSS JOIN relations ON newer = value WHERE resolution = '' AND +kind = ?2`
	relations, err := store.All(s.db, scan, query, store.List(idsOf(memories)), kind)
	if err != nil {
		return nil, err
	}

	related := map[string][]Memory{}
	for _, r := range relations {
		other, found, err := currentByID(s.db, c, r.other)
		if err != nil {
			return nil, err
		}
		other, err = withStanding(s.db, c, other)
		if err != nil {
			return nil, err
		}
		if found && other.Standing == standing.None { // work that c lacks disputes nothing
			related[r.own] = append(related[r.own], other)
		}
	}
	return related, nil
}

// mark notes on a memory the sides that it conflicts with, and returns the latest that contradicts it, if any.
// One that has faded contradicts nothing.
func (m *Memory) mark(sides []Memory) (latest Memory) {
	for _, other := range slices.Backward(slices.SortedFunc(slices.Values(sides), newestFirst)) {
		switch {
		case !other.Holds():
		case !m.Holds() || other.statedAfter(*m):
			latest = other
			m.ContradictedBy = other.ID
		default:
			m.Contradicts = other.ID
			if other.outranks(*m) {
				m.outrankedBy = other.ID
			}
		}
	}
	return latest
}

// markAll notes each memory's open conflicts on it.
func (s *Store) markAll(c caller.Caller, memories []Memory) error {
	sides, err := s.openRelations(c, conflict, memories)
	if err != nil {
		return err
	}
	for i := range memories {
		memories[i].mark(sides[memories[i].ID])
	}
	return nil
}

// IsDisputed reports whether the memory is a side of an open conflict.
func (m Memory) IsDisputed() bool { return m.Contradicts != "" || m.ContradictedBy != "" }

// newestFirst orders the sides of a conflict. One that has faded comes last.
func newestFirst(a, b Memory) int {
	if a.ID == b.ID {
		return 0
	}
	leads := a.statedAfter(b)
	if a.Holds() != b.Holds() {
		leads = a.Holds()
	}
	if leads {
		return -1
	}
	return 1
}

// latest follows a value that changed again and again to the memory that nothing newer contradicts.
func (s *Store) latest(c caller.Caller, m Memory) (Memory, error) {
	for {
		sides, err := s.openRelations(c, conflict, []Memory{m})
		if err != nil {
			return m, err
		}
		newer := m.mark(sides[m.ID])
		if newer.ID == "" {
			return m, nil
		}
		m = newer
	}
}

// reconcile goes through a ranked list and drops nothing. A memory in an open conflict is joined by the other
// sides that admit allows, newest first. places gives, for each memory returned, the place that it takes its rank from.
func (s *Store) reconcile(c caller.Caller, ranked []Memory, admit func(Memory) bool) (memories []Memory, places []int, err error) {
	sides, err := s.openRelations(c, conflict, ranked)
	if err != nil {
		return nil, nil, err
	}
	placed := map[string]bool{}
	add := func(m Memory, place int) {
		if !placed[m.ID] {
			placed[m.ID] = true
			memories = append(memories, m)
			places = append(places, place)
		}
	}
	var further []int // the places of agents' earlier values of something that has been shown already
	for place, m := range ranked {
		if placed[m.ID] {
			continue
		}
		group, err := s.withOtherSides(c, m, sides[m.ID])
		if err != nil {
			return nil, nil, err
		}
		if placed[group[0].ID] && m.authority() == byAgent {
			further = append(further, place)
			continue
		}
		for _, side := range group {
			if side.ID == m.ID || admit(side) {
				add(side, place)
			}
		}
	}
	for _, place := range further {
		add(ranked[place], place)
	}

	if len(sides) > 0 {
		if err := s.markAll(c, memories); err != nil {
			return nil, nil, err
		}
	}
	return memories, places, s.annotate(c, memories)
}

// maxOtherSides keeps a value that changed many times from filling a reply. Its further sides come after the other memories.
const maxOtherSides = 3

// withOtherSides lists m, the sides that it conflicts with and the latest word on the matter, newest first.
func (s *Store) withOtherSides(c caller.Caller, m Memory, sides []Memory) ([]Memory, error) {
	if len(sides) == 0 {
		return []Memory{m}, nil
	}
	slices.SortFunc(sides, func(a, b Memory) int {
		return cmp.Or(cmp.Compare(b.authority(), a.authority()), newestFirst(a, b))
	})
	latest, err := s.latest(c, m)
	if err != nil {
		return nil, err
	}
	group := append([]Memory{m, latest}, firstN(sides, maxOtherSides)...)
	slices.SortFunc(group, newestFirst)
	return group, nil
}

// FirstWithOtherSides cuts a list after n memories, but keeps a later one that conflicts with one of those.
func FirstWithOtherSides(memories []Memory, n int) []Memory {
	first := firstN(memories, n)
	kept := slices.Clone(first)
	for _, m := range memories[len(first):] {
		if slices.ContainsFunc(first, m.disputes) {
			kept = append(kept, m)
		}
	}
	return kept
}

// disputes reports whether m is the side that other's marks name.
func (m Memory) disputes(other Memory) bool {
	return other.Contradicts == m.ID || other.ContradictedBy == m.ID
}
