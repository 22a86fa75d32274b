package memory

import (
	"errors"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// ByDay counts the current memories by the day that they were stored. Like Count, it reads only the withheld ones.
func (s *Store) ByDay(c caller.Caller, days store.Days) ([]int, error) {
	counts, countErr := days.Count(s.db, "memories WHERE type IN (SELECT value FROM json_each(?))", "created_at", store.List(Fact.Choices()))
	hidden, err := store.All(s.db, store.Column[store.Time], "SELECT created_at FROM memories WHERE "+withheld+" AND NOT ("+current(c)+")")
	for _, at := range hidden {
		if day, found := days.Of(at); found {
			counts[day]--
		}
	}
	return counts, errors.Join(countErr, err)
}

const decidedSince = "WHERE type = 'decision' AND created_at >= ?1 AND "

// DecisionTimes tells when the latest n of the decisions since a time were made, newest first.
func (s *Store) DecisionTimes(c caller.Caller, since store.Time, n int) ([]store.Time, error) {
	return store.All(s.db, store.Column[store.Time], "SELECT created_at FROM memories "+decidedSince+indexedCurrent(c)+" ORDER BY created_at DESC LIMIT ?2", since, n)
}

// CountDecisions counts those since a time, and those that are hidden from c as private.
func (s *Store) CountDecisions(c caller.Caller, since store.Time) (shown, private int, err error) {
	err = store.Each(s.db, func(row store.Row) error { return row.Scan(&shown, &private) },
		"SELECT (SELECT count(*) FROM memories "+decidedSince+indexedCurrent(c)+"), count(*) FROM memories INDEXED BY memories_withheld "+
			decidedSince+withheld+" AND private AND NOT ?2 AND superseded_by = ''", since, c.IncludePrivate)
	return shown, private, err
}

// LatestDecisions lists n of the decisions since a time, newest first, after skipping some.
func (s *Store) LatestDecisions(c caller.Caller, since store.Time, skip, n int) ([]Memory, error) {
	return s.marked(c, decidedSince+indexedCurrent(c)+" ORDER BY created_at DESC, num DESC LIMIT ?2 OFFSET ?3", since, n, skip)
}

// indexedCurrent is current, for a query that should not have to read each row.
func indexedCurrent(c caller.Caller) string {
	return "+num NOT IN (SELECT num FROM memories WHERE " + withheld + " AND NOT (" + current(c) + "))"
}
