package memory

import (
	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// ByDay counts the current memories by the day that they were stored. Like Count, it reads only the withheld ones.
func (s *Store) ByDay(c caller.Caller, days store.Days) ([]int, error) {
	// Naming every type lets SQLite count in the index by type and time.
	counts, err := days.Count(s.db, "memories WHERE type IN (SELECT value FROM json_each(?))", "created_at", store.List(Fact.Choices()))
	if err != nil {
		return nil, err
	}
	hidden, err := store.All(s.db, store.Column[store.Time], "SELECT created_at FROM memories WHERE "+hiddenFrom(c))
	if err != nil {
		return nil, err
	}
	for _, at := range hidden {
		if day, found := days.Of(at); found {
			counts[day]--
		}
	}
	return counts, nil
}

const decidedBetween = "WHERE type = 'decision' AND created_at >= ?1 AND created_at < ?2 AND "

// DecisionTimes tells when the latest n of the decisions between two times were made, newest first.
func (s *Store) DecisionTimes(c caller.Caller, since, until store.Time, n int) ([]store.Time, error) {
	query := "SELECT created_at FROM memories " + decidedBetween + indexedCurrent(c) + " ORDER BY created_at DESC LIMIT ?3"
	return store.All(s.db, store.Column[store.Time], query, since, until, n)
}

// CountDecisions counts those between two times, and those that are hidden from c as private.
func (s *Store) CountDecisions(c caller.Caller, since, until store.Time) (shown, private int, err error) {
	countShown := "SELECT count(*) FROM memories " + decidedBetween + indexedCurrent(c)
	query := "SELECT (" + countShown + "), count(*) FROM memories INDEXED BY memories_withheld " +
		decidedBetween + withheld + " AND private AND NOT ?3 AND superseded_by = ''"
	err = store.Each(s.db, func(row store.Row) error { return row.Scan(&shown, &private) }, query, since, until, c.IncludePrivate)
	return shown, private, err
}

// LatestDecisions lists n of the decisions between two times, newest first, after skipping some.
func (s *Store) LatestDecisions(c caller.Caller, since, until store.Time, skip, n int) ([]Memory, error) {
	return s.queryMarked(c, decidedBetween+indexedCurrent(c)+" ORDER BY created_at DESC, num DESC LIMIT ?3 OFFSET ?4", since, until, n, skip)
}

// indexedCurrent is current and not abandoned, for a query that should not have to read each row.
func indexedCurrent(c caller.Caller) string {
	return notHidden(c) + " AND " + notAbandoned(c)
}
