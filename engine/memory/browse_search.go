package memory

import (
	"context"
	"slices"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// takeTags moves each #tag of a search to the filter. A word such as #123 that is no memory's tag stays a word.
func (s *Store) takeTags(query string, f *filter) (string, error) {
	var words []string
	for word := range strings.FieldsSeq(query) {
		tag, hasHash := strings.CutPrefix(strings.ToLower(word), "#")
		if !hasHash {
			words = append(words, word)
			continue
		}
		isTag, err := store.Value[bool](s.db, "SELECT TRUE FROM memory_postings WHERE term = ? LIMIT 1", tagTerm(s.db, tag))
		if err != nil {
			return "", err
		}
		if isTag {
			f.everyTag = append(f.everyTag, tag)
		} else if tag != "" {
			words = append(words, word)
		}
	}
	return strings.Join(words, " "), nil
}

// searched is a page of what recall would answer, followed by every other memory that has all the words.
func (s *Store) searched(ctx context.Context, c caller.Caller, b BrowseRequest, f filter) (BrowsePage, error) {
	search, err := Query{Query: b.Query, N: new(maxHits), Branch: b.Branch}.Start(ctx, s.embedder)
	if err != nil {
		return BrowsePage{}, err
	}
	f.period = search.Period
	f.readsEveryRow = f.period.IsOpen()
	v, err := s.view(c, f)
	if err != nil {
		return BrowsePage{}, err
	}
	if f.period.IsOpen() { // otherwise recall looks outside the period too
		f.viewed = &v
	}
	search.filter = f
	found, err := search.Run(ctx, c, Source{Store: s})
	if err != nil {
		return BrowsePage{}, err
	}
	nums, err := s.withHolders(v, search, found.Results)
	if err != nil {
		return BrowsePage{}, err
	}

	page := BrowsePage{Total: len(nums), DidYouMean: found.DidYouMean, Warnings: found.Warnings}
	page.From = b.start(page.Total)
	for _, hit := range found.OtherPossible {
		if !slices.Contains(nums, hit.num) {
			page.Weak = append(page.Weak, hit.Memory)
		}
	}
	page.Memories, err = s.pageOfNums(c, nums, b.Sort, page.From, b.Size)
	return page, err
}

// withHolders returns the numbers of some hits, and then those of the other memories that have a search's words, newest first.
func (s *Store) withHolders(v view, search Search, hits []Hit) ([]int64, error) {
	var nums []int64
	for _, hit := range hits {
		nums = append(nums, hit.num)
	}
	ranked := slices.Sorted(slices.Values(nums))
	add := func(num int64) {
		if _, isRanked := slices.BinarySearch(ranked, num); !isRanked {
			nums = append(nums, num)
		}
	}

	if search.goesByDate() { // it has no words, and asks for all of a period
		if search.dating.decisions { // which of those count is for recall to say
			return nums, nil
		}
		for num := v.last(); num > 0; num-- {
			if v.Admitted[num] {
				add(num)
			}
		}
		return nums, nil
	}
	keywords, err := s.match(v, search.dating.keywords)
	if err != nil {
		return nil, err
	}
	for _, doc := range keywords.Holders() {
		add(int64(doc))
	}
	return nums, nil
}

// pageOfNums reads a page of some memories. Without an order, they keep the one that they have.
func (s *Store) pageOfNums(c caller.Caller, nums []int64, order Order, from, size int) ([]Memory, error) {
	nums, err := s.sortedUpTo(nums, order, from+size)
	if err != nil {
		return nil, err
	}
	nums = nums[min(from, len(nums)):]
	memories, err := s.queryMarked(c, "WHERE num IN (SELECT value FROM json_each(?)) AND "+current(c), store.List(nums))
	slices.SortFunc(memories, func(a, b Memory) int { return slices.Index(nums, a.num) - slices.Index(nums, b.num) })
	return memories, err
}

// sortedUpTo returns the first n of some memories' numbers in an order.
func (s *Store) sortedUpTo(nums []int64, order Order, n int) ([]int64, error) {
	switch order {
	case "":
		return firstN(nums, n), nil
	case Oldest:
		slices.Sort(nums)
		return firstN(nums, n), nil
	case Newest:
		slices.Sort(nums)
		slices.Reverse(nums)
		return firstN(nums, n), nil
	}
	// To sort many, it is quicker to read every row than to look each one up.
	const many = 2000
	column := "num"
	if len(nums) > many {
		column = "+num"
	}
	slices.Sort(nums) // SQLite then builds its set by appending
	query := "SELECT num FROM memories WHERE " + column + " IN (SELECT value FROM json_each(?)) ORDER BY " + order.sql() + " LIMIT ?"
	return store.All(s.db, store.Column[int64], query, store.List(nums), n)
}
