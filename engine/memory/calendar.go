package memory

import (
	"cmp"
	"math"
	"slices"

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

// Span is the memories of one type, or with none of all, that were stored from Start until before End. It leaves out the abandoned.
type Span struct {
	Only       Type
	Start, End store.Time // a zero End is open
}

// MaxPrinted bounds the memories in a report that is for reading. An import can bring a million in a day.
const MaxPrinted = 1000

// Unlimited is a limit for Latest.
const Unlimited = math.MaxInt

// sql is the span's WHERE clause, which takes ?1 to ?3. Naming every type lets SQLite use the index by type and time.
func (p Span) sql() (where string, args []any) {
	const between = " AND created_at >= ?2 AND created_at < ?3 AND "
	end := cmp.Or(p.End, math.MaxInt64)
	if p.Only != "" {
		return "WHERE type = ?1" + between, []any{p.Only, p.Start, end}
	}
	return "WHERE type IN (SELECT value FROM json_each(?1))" + between, []any{store.List(Fact.Choices()), p.Start, end}
}

// Times tells when the latest n memories of a span were stored, newest first.
func (s *Store) Times(c caller.Caller, span Span, n int) ([]store.Time, error) {
	where, args := span.sql()
	query := "SELECT created_at FROM memories " + where + indexedCurrent(c) + " ORDER BY created_at DESC LIMIT ?4"
	return store.All(s.db, store.Column[store.Time], query, append(args, n)...)
}

// CountIn counts the memories of a span, and those that are hidden from c as private.
func (s *Store) CountIn(c caller.Caller, span Span) (shown, private int, err error) {
	where, args := span.sql()
	countShown := "SELECT count(*) FROM memories " + where + indexedCurrent(c)
	query := "SELECT (" + countShown + "), count(*) FROM memories INDEXED BY memories_withheld " +
		where + withheld + " AND private AND NOT ?4 AND superseded_by = ''"
	err = store.Each(s.db, func(row store.Row) error { return row.Scan(&shown, &private) }, query, append(args, c.IncludePrivate)...)
	return shown, private, err
}

// Page lists n of the memories of a span, newest first, after skipping some.
func (s *Store) Page(c caller.Caller, span Span, skip, n int) ([]Memory, error) {
	where, args := span.sql()
	return s.queryMarked(c, where+indexedCurrent(c)+" ORDER BY created_at DESC, num DESC LIMIT ?4 OFFSET ?5", append(args, n, skip)...)
}

// Latest lists the last memories of a span, oldest first, and counts the whole.
func (s *Store) Latest(c caller.Caller, span Span, limit int) (Listed, error) {
	memories, err := s.Page(c, span, 0, limit)
	if err != nil {
		return Listed{}, err
	}
	slices.Reverse(memories)
	if len(memories) < limit {
		return Listed{Total: len(memories), Memories: memories}, nil
	}
	total, _, err := s.CountIn(c, span)
	return Listed{Total: total, Memories: memories}, err
}

// indexedCurrent is current and not abandoned, for a query that should not have to read each row.
func indexedCurrent(c caller.Caller) string {
	return notHidden(c) + " AND " + notAbandoned(c)
}
