package memory

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Only narrows a search to the memories that have each of some marks.
type Only struct{ Pinned, Stale, Private bool }

// BrowseRequest asks for one page of the memories that match a query or, with none, of the newest.
type BrowseRequest struct {
	Query       string
	Type        Type
	Tag, Author string
	Only        Only
	From, Size  int
	Branch      string // the one that is checked out
}

// BrowsePage is the answer to a BrowseRequest.
type BrowsePage struct {
	Memories   []Memory
	Weak       []Memory // near misses
	More       bool     // there is a next page
	DidYouMean string
	Warnings   []string
	Counts     Counts // of the whole store
	// Tags and Authors are those of the newest memories, to offer as filters.
	Tags, Authors []string
}

// Browse lists or searches, for a person who is looking for something to correct.
func (s *Store) Browse(ctx context.Context, c caller.Caller, b BrowseRequest) (out BrowsePage, err error) {
	if b.Query == "" {
		out.Memories, err = s.newest(c, b)
	} else {
		out, err = s.matching(ctx, c, b)
	}
	if err != nil {
		return out, err
	}
	if out.More = len(out.Memories) > b.Size; out.More {
		out.Memories = out.Memories[:b.Size]
	}
	if out.Counts, err = s.Count(c); err == nil {
		out.Tags, out.Authors, err = s.facets(c)
	}
	return out, err
}

func (s *Store) newest(c caller.Caller, b BrowseRequest) ([]Memory, error) {
	f := filter{memoryType: b.Type, tags: []string{b.Tag}, author: b.Author, only: b.Only, worktree: c.Worktree}
	if err := f.check(); err != nil {
		return nil, err
	}
	conditions, args := f.sql(s.db)
	order := "num DESC"
	if b.Only.Private {
		order = "+num DESC" // SQLite would rather read every row in order than sort the few
	} else if f.memoryType != "" && len(f.tags) == 0 && !b.Only.Pinned {
		order = "created_at DESC, num DESC" // as the type's index has them
	}
	memories, err := store.All(s.db, scanMemory, selectMemory+"WHERE "+current(c)+conditions+" ORDER BY "+order+" LIMIT ? OFFSET ?", append(args, b.Size+1, b.From)...)
	if err != nil {
		return nil, err
	}
	return memories, s.markAll(c, memories)
}

// markAll notes on each memory its conflicts, and what the code says of it.
func (s *Store) markAll(c caller.Caller, memories []Memory) error {
	ties, err := s.ties(c, memories)
	for i := range memories {
		memories[i].mark(ties[memories[i].ID])
	}
	return errors.Join(err, s.annotate(c, memories))
}

func (s *Store) matching(ctx context.Context, c caller.Caller, b BrowseRequest) (BrowsePage, error) {
	from := min(b.From, maxHits)
	found, err := Recall(ctx, c, Query{Query: b.Query, N: new(min(from+b.Size+1, maxHits)), Type: b.Type, Tags: []string{b.Tag},
		SourceAgent: b.Author, Branch: b.Branch, only: b.Only}, Source{Store: s})
	out := BrowsePage{DidYouMean: found.DidYouMean, Warnings: found.Warnings}
	for _, hit := range found.Results[min(from, len(found.Results)):] {
		out.Memories = append(out.Memories, hit.Memory)
	}
	for _, hit := range found.OtherPossible {
		out.Weak = append(out.Weak, hit.Memory)
	}
	return out, err
}

func (s *Store) facets(c caller.Caller) (tags, authors []string, err error) {
	byTag, byAuthor := map[string]int{}, map[string]int{}
	err = store.Each(s.db, func(row store.Row) error {
		var author string
		var own []string
		err := row.Scan(&author, store.Lines(&own))
		byAuthor[author]++
		for _, tag := range own {
			byTag[tag]++
		}
		return err
	}, "SELECT author, tags FROM memories WHERE "+current(c)+" ORDER BY num DESC LIMIT ?", topicSample)
	const most = 50
	return commonest(byTag)[:min(len(byTag), most)], commonest(byAuthor)[:min(len(byAuthor), most)], err
}

func commonest(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
}

// Named maps each of some ids, or starts of ids, to the memory that it names, if c may read one.
func (s *Store) Named(c caller.Caller, prefixes []string) (map[string]Excerpt, error) {
	named := map[string]Excerpt{}
	return named, store.Each(s.db, func(row store.Row) error {
		var prefix, id, content string
		err := row.Scan(&prefix, &id, store.Text(&content))
		named[prefix] = Excerpt{ID: id, Content: excerpt(content)}
		return err
	}, `SELECT value, memories.id, content FROM json_each(?) CROSS JOIN memories ON memories.id >= value AND memories.id < value || 'g'
		WHERE length(value) >= ? AND `+store.Visible(c), store.List(prefixes), store.MinPrefix)
}
