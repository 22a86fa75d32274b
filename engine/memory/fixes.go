package memory

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/failure"
	"mesh/engine/internal/store"
)

const (
	maxFixes = 2 // an output may have several errors
	// A hook waits for this search after every failed command, so it looks at little.
	fixTerms      = 40
	fixCandidates = 8
	// A term that more memories have than this finds none, though it still counts in those that others find.
	maxSharingTerm = 60
)

// Fixes finds the memories that are about a failure, the best first. It goes by words alone, so it needs no model.
func (s *Store) Fixes(c caller.Caller, f failure.Failure) ([]Memory, error) {
	nums, err := s.sharingTerms(f.Terms(fixTerms))
	if err != nil || len(nums) == 0 {
		return nil, err
	}
	const clauses = "JOIN (SELECT key AS place, value AS wanted FROM json_each(?)) ON num = wanted WHERE "
	candidates, err := queryMemories(s.db, clauses+current(c)+" ORDER BY place LIMIT ?", store.List(nums), fixCandidates)
	if err != nil {
		return nil, err
	}

	matches := map[string]float64{}
	for _, m := range candidates {
		matches[m.ID] = f.Match(m.Content, m.Type == Error)
	}
	fixes := slices.DeleteFunc(candidates, func(m Memory) bool { return matches[m.ID] < 1 })
	if len(fixes) == 0 {
		return nil, nil
	}
	slices.SortStableFunc(fixes, func(a, b Memory) int { return cmp.Compare(matches[b.ID], matches[a.ID]) })
	fixes, _, err = s.reconcile(c, fixes, func(Memory) bool { return true })
	fixes = slices.DeleteFunc(fixes, func(m Memory) bool { return !m.Holds() })
	return FirstWithOtherSides(fixes, maxFixes), err
}

// sharingTerms numbers the memories that have some terms. Those with the most, the rarest and the earliest of them come first.
func (s *Store) sharingTerms(terms []string) ([]int64, error) {
	var stored []string
	for _, term := range terms {
		stored = append(stored, s.db.Term(term))
	}
	const query = `SELECT (SELECT ifnull(group_concat(doc >> ?2), '') FROM (SELECT doc FROM memory_postings WHERE term = value LIMIT ?3))
		FROM json_each(?1) ORDER BY key`
	lists, err := store.All(s.db, store.Column[string], query, store.List(stored), lengthBits, maxSharingTerm+1)
	if err != nil {
		return nil, err
	}

	scores := map[int64]float64{}
	for place, list := range lists {
		nums := slices.Collect(numbers(list))
		if len(nums) > maxSharingTerm {
			continue
		}
		for _, num := range slices.Compact(nums) {
			scores[num] += 1 / math.Sqrt(float64(len(nums)*(1+place)))
		}
	}
	best := slices.SortedFunc(maps.Keys(scores), func(a, b int64) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(b, a)) })
	return firstN(best, 2*fixCandidates), nil // some may be hidden
}
