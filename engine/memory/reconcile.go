package memory

import (
	"slices"

	"mesh/engine/caller"
	"mesh/engine/claim"
	"mesh/engine/internal/store"
)

// link is an open relation, seen from one of its two memories.
type link struct {
	kind  string
	other Memory
}

// openLinks finds, for each of some memories, the current ones that it conflicts with or rewords.
func (s *Store) openLinks(c caller.Caller, memories []Memory) (map[string][]link, error) {
	type relation struct{ kind, own, other string }
	scan := func(row store.Row) (r relation, err error) {
		err = row.Scan(&r.kind, &r.own, &r.other)
		return r, err
	}
	const query = `SELECT kind, older, newer FROM json_each(?1) CROSS JOIN relations ON older = value WHERE resolution = ''
		UNION ALL SELECT kind, newer, older FROM json_each(?1) CROSS JOIN relations ON newer = value WHERE resolution = ''`
	relations, err := store.All(s.db, scan, query, store.List(idsOf(memories)))
	if err != nil {
		return nil, err
	}

	contents := map[string]string{}
	for _, m := range memories {
		contents[m.ID] = m.Content
	}
	links := map[string][]link{}
	for _, r := range relations {
		other, found, err := currentByID(s.db, c, r.other)
		if err != nil {
			return nil, err
		}
		// Format 1 took texts for rewordings that differ in their code, and a teammate's Mesh may still.
		if found && (r.kind != rewording || claim.SameCode(contents[r.own], other.Content)) {
			links[r.own] = append(links[r.own], link{r.kind, other})
		}
	}
	return links, nil
}

// mark notes a memory's conflicts on it, and returns the latest memory that contradicts it, if any.
// One that has gone stale contradicts nothing.
func (m *Memory) mark(links []link) (latest Memory) {
	for _, l := range links {
		if l.kind != conflict || l.other.IsStale {
			continue
		}
		if !m.IsStale && !l.other.statedAfter(*m) { // m is the newer side
			m.Contradicts = l.other.ID
			if l.other.withstands(*m) {
				m.withstoodBy = l.other.ID
			}
			continue
		}

		if m.IsStale || !m.withstands(l.other) {
			m.overruled = true
		}
		if l.other.statedAfter(latest) {
			latest = l.other
			m.ContradictedBy = l.other.ID
		}
	}
	return latest
}

// latest follows a value that changed again and again to the memory that nothing newer contradicts.
func (s *Store) latest(c caller.Caller, m Memory) (Memory, error) {
	for {
		links, err := s.openLinks(c, []Memory{m})
		if err != nil {
			return m, err
		}
		newer := m.mark(links[m.ID])
		if newer.ID == "" {
			return m, nil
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

// reconcile goes through a ranked list. Of rewordings it keeps the better, in the place of the
// first. A contradicted memory is marked, and gets the newer one ahead of it if admit allows.
// places gives, for each memory returned, the place in the list that it takes its rank from.
func (s *Store) reconcile(c caller.Caller, ranked []Memory, admit func(Memory) bool) (memories []Memory, places []int, err error) {
	links, err := s.openLinks(c, ranked)
	if err != nil {
		return nil, nil, err
	}
	seen := map[string]bool{}
	add := func(m Memory, place int) {
		if !seen[m.ID] {
			seen[m.ID] = true
			memories = append(memories, m)
			places = append(places, place)
		}
	}

	for place, first := range ranked {
		if seen[first.ID] {
			continue
		}
		m := bestWording(first, links[first.ID], ranked, seen)
		newer := m.mark(slices.Concat(links[first.ID], links[m.ID]))
		if newer.ID != "" && !seen[newer.ID] {
			newer, err = s.latest(c, newer)
			if err != nil {
				return nil, nil, err
			}
			newer.Contradicts = m.ID
			if admit(newer) {
				add(newer, place)
			}
		}
		add(m, place)
	}
	return memories, places, s.annotate(c, memories) // last, so that what the code says never brings an older value back
}

// bestWording picks among m and those of its rewordings that are ranked too, and notes the others as seen.
func bestWording(m Memory, links []link, ranked []Memory, seen map[string]bool) Memory {
	for _, l := range links {
		twin := l.other
		if l.kind != rewording || seen[twin.ID] {
			continue
		}
		if !slices.ContainsFunc(ranked, func(other Memory) bool { return other.ID == twin.ID }) {
			continue
		}
		if m.yieldsTo(twin) {
			m, twin = twin, m
		}
		seen[twin.ID] = true
	}
	return m
}

// withoutOverruled drops the memories that a newer one overrules, for places with room for one truth only.
func withoutOverruled(memories []Memory) []Memory {
	return slices.DeleteFunc(memories, func(m Memory) bool { return m.overruled })
}
