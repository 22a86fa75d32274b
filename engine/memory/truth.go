package memory

import (
	"slices"

	"mesh/engine/caller"
	"mesh/engine/claim"
	"mesh/engine/internal/store"
)

// tie is an open relation, seen from one of its two memories.
type tie struct {
	kind  string
	other Memory
}

// ties finds, for each of some memories, the current ones that it conflicts with or rewords.
func (s *Store) ties(c caller.Caller, memories []Memory) (map[string][]tie, error) {
	var ids []string
	contents := map[string]string{}
	for _, m := range memories {
		ids = append(ids, m.ID)
		contents[m.ID] = m.Content
	}
	type link struct{ kind, own, other string }
	links, err := store.All(s.db, func(row store.Row) (l link, err error) {
		err = row.Scan(&l.kind, &l.own, &l.other)
		return l, err
	}, `SELECT kind, older, newer FROM json_each(?1) CROSS JOIN relations ON older = value WHERE resolution = ''
		UNION ALL SELECT kind, newer, older FROM json_each(?1) CROSS JOIN relations ON newer = value WHERE resolution = ''`, store.List(ids))
	ties := map[string][]tie{}
	for _, l := range links {
		other, found, err := byID(s.db, c, l.other)
		if err != nil {
			return nil, err
		}
		// Format 1 took texts for rewordings that differ in their code, and a teammate's Mesh may still.
		if found && (l.kind != rewording || claim.SameCode(contents[l.own], other.Content)) {
			ties[l.own] = append(ties[l.own], tie{l.kind, other})
		}
	}
	return ties, err
}

// mark notes a memory's conflicts on it, and returns the latest memory that contradicts it, if any.
// One that has gone stale contradicts nothing.
func (m *Memory) mark(ties []tie) (latest Memory) {
	for _, t := range ties {
		switch {
		case t.kind != conflict || t.other.IsStale:
		case m.IsStale || t.other.statedAfter(*m):
			m.overruled = m.overruled || m.IsStale || !m.withstands(t.other)
			if t.other.statedAfter(latest) {
				latest = t.other
				m.ContradictedBy = t.other.ID
			}
		default:
			m.Contradicts = t.other.ID
			if t.other.withstands(*m) {
				m.withstoodBy = t.other.ID
			}
		}
	}
	return latest
}

// latest follows a value that changed again and again to the memory that nothing newer contradicts.
func (s *Store) latest(c caller.Caller, m Memory) (Memory, error) {
	for {
		ties, err := s.ties(c, []Memory{m})
		newer := m.mark(ties[m.ID])
		if err != nil || newer.ID == "" {
			return m, err
		}
		m = newer
	}
}

// yieldsTo reports whether a reader needs only twin, of two memories that say the same.
func (m Memory) yieldsTo(twin Memory) bool {
	switch {
	case m.IsStale != twin.IsStale:
		return m.IsStale
	case m.IsPersonsPin() != twin.IsPersonsPin():
		return twin.IsPersonsPin()
	case m.authority() != twin.authority():
		return m.authority() < twin.authority()
	case m.Pinned != twin.Pinned:
		return twin.Pinned
	}
	return twin.statedAfter(m)
}

// oneTruth goes through a ranked list. Of twins it keeps the better, in the place of the
// first. A contradicted memory gets the newer one ahead of it, if admit allows, and is marked.
// from gives, for each memory returned, the place in the list that it takes its rank from.
func (s *Store) oneTruth(c caller.Caller, ranked []Memory, admit func(Memory) bool) (settled []Memory, from []int, err error) {
	ties, err := s.ties(c, ranked)
	if err != nil {
		return nil, nil, err
	}
	seen := map[string]bool{}
	add := func(m Memory, place int) {
		if !seen[m.ID] {
			seen[m.ID], settled, from = true, append(settled, m), append(from, place)
		}
	}
	for place, m := range ranked {
		if seen[m.ID] {
			continue
		}
		own := ties[m.ID]
		for _, t := range own {
			if t.kind != rewording || !slices.ContainsFunc(ranked, func(other Memory) bool { return other.ID == t.other.ID }) || seen[t.other.ID] {
				continue
			}
			if m.yieldsTo(t.other) {
				m, t.other = t.other, m
			}
			seen[t.other.ID] = true
		}
		if newer := m.mark(slices.Concat(own, ties[m.ID])); newer.ID != "" && !seen[newer.ID] {
			if newer, err = s.latest(c, newer); err != nil {
				return nil, nil, err
			}
			if newer.Contradicts = m.ID; admit(newer) {
				add(newer, place)
			}
		}
		add(m, place)
	}
	return settled, from, s.annotate(c, settled) // last, so that what the code says never brings an older value back
}

// withoutOutdated drops the memories that a newer one overrules, for places with room for one truth only.
func withoutOutdated(memories []Memory) []Memory {
	return slices.DeleteFunc(memories, func(m Memory) bool { return m.overruled })
}
