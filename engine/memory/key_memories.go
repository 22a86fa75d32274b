package memory

import (
	"fmt"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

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
	const warmestFirst = "warmth DESC, num DESC"
	var passingOnes, lastingOnes, pins, foreignPins []Memory
	lists := []struct {
		into         *[]Memory
		class        int
		where, order string
	}{
		{&passingOnes, passing, "TRUE", warmestFirst},
		{&lastingOnes, lasting, "TRUE", warmestFirst},
		{&pins, pinned, "NOT " + foreignPinSQL, authoritySQL + " DESC, " + warmestFirst},
		{&foreignPins, pinned, foreignPinSQL, warmestFirst},
	}
	for _, list := range lists {
		clauses := "INDEXED BY memories_by_retention WHERE " + current(c) + conditions + " AND " + landed(c) +
			" AND standing = ? AND " + list.where + " ORDER BY " + list.order + " LIMIT ?"
		found, err := queryMemories(s.db, clauses, append(args, list.class, n)...)
		if err != nil {
			return nil, fmt.Errorf("listing the key memories: %w", err)
		}
		*list.into = found
	}

	var key, spare []Memory
	for _, m := range interleave(passingOnes, lastingOnes) {
		if m.tier() == Cold || m.isForeignTo(branch) {
			spare = append(spare, m)
		} else {
			key = append(key, m)
		}
	}
	key = append(pinsFirst(pins, withForeignPins(key, foreignPins)), spare...)

	admit := func(m Memory) bool {
		admitted, err := store.Value[bool](s.db, "SELECT TRUE FROM memories WHERE num = ?"+conditions, append([]any{m.num}, args...)...)
		return err == nil && admitted // in doubt, it stays out
	}
	key, _, err := s.reconcile(c, firstN(key, n), admit)
	if err != nil {
		return nil, err
	}
	return s.personsSideFirst(c, key, f)
}

// interleave takes from two lists by turns.
func interleave(a, b []Memory) []Memory {
	all := make([]Memory, 0, len(a)+len(b))
	for i := range max(len(a), len(b)) {
		if i < len(a) {
			all = append(all, a[i])
		}
		if i < len(b) {
			all = append(all, b[i])
		}
	}
	return all
}

// isForeignTo reports whether the memory was learned on some other side branch.
func (m Memory) isForeignTo(branch string) bool { return m.Branch != "" && m.Branch != branch }
