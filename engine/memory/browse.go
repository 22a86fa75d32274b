package memory

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Only narrows a search to the memories that have each of some marks.
type Only struct {
	Pinned, Stale, Private bool
	Marked                 bool // stale or in need of a check because the code has changed, as Store.Marked counts them
}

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
func (s *Store) Browse(ctx context.Context, c caller.Caller, b BrowseRequest) (page BrowsePage, err error) {
	if b.Query == "" {
		page.Memories, err = s.newest(c, b)
	} else {
		page, err = s.matching(ctx, c, b)
	}
	if err != nil {
		return page, err
	}
	if len(page.Memories) > b.Size { // one more than a page was read
		page.More = true
		page.Memories = page.Memories[:b.Size]
	}

	page.Counts, err = s.Count(c)
	if err != nil {
		return page, err
	}
	page.Tags, page.Authors, err = s.facets(c)
	return page, err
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
	return s.queryMarked(c, "WHERE "+current(c)+conditions+" ORDER BY "+order+" LIMIT ? OFFSET ?", append(args, b.Size+1, b.From)...)
}

func (s *Store) matching(ctx context.Context, c caller.Caller, b BrowseRequest) (BrowsePage, error) {
	from := min(b.From, maxHits)
	query := Query{
		Query:       b.Query,
		N:           new(min(from+b.Size+1, maxHits)),
		Type:        b.Type,
		Tags:        []string{b.Tag},
		SourceAgent: b.Author,
		Branch:      b.Branch,
		only:        b.Only,
	}
	found, err := Recall(ctx, c, query, Source{Store: s})
	if err != nil {
		return BrowsePage{}, err
	}
	return BrowsePage{
		Memories:   memoriesOf(found.Results[min(from, len(found.Results)):]),
		Weak:       memoriesOf(found.OtherPossible),
		DidYouMean: found.DidYouMean,
		Warnings:   found.Warnings,
	}, nil
}

// facets lists the commonest tags and authors of the newest memories.
func (s *Store) facets(c caller.Caller) (tags, authors []string, err error) {
	const most = 50
	byTag := map[string]int{}
	byAuthor := map[string]int{}
	count := func(row store.Row) error {
		var m Memory
		if err := row.Scan(&m.SourceAgent, store.Lines(&m.Tags)); err != nil {
			return err
		}
		byAuthor[m.SourceAgent]++
		for _, tag := range m.Tags {
			byTag[tag]++
		}
		return nil
	}
	err = store.Each(s.db, count, "SELECT author, tags FROM memories WHERE "+current(c)+" ORDER BY num DESC LIMIT ?", topicSample)
	if err != nil {
		return nil, nil, err
	}
	return firstN(commonest(byTag), most), firstN(commonest(byAuthor), most), nil
}

func commonest(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
}

// Named maps each of some ids, or starts of ids, to the memory that it names, if c may read one.
func (s *Store) Named(c caller.Caller, prefixes []string) (map[string]Excerpt, error) {
	named := map[string]Excerpt{}
	add := func(row store.Row) error {
		var prefix, id, content string
		if err := row.Scan(&prefix, &id, store.Text(&content)); err != nil {
			return err
		}
		named[prefix] = Excerpt{ID: id, Content: excerpt(content)}
		return nil
	}
	// Ids are hexadecimal, so 'g' sorts after any rest of one.
	err := store.Each(s.db, add, `SELECT value, memories.id, content
		FROM json_each(?) CROSS JOIN memories ON memories.id >= value AND memories.id < value || 'g'
		WHERE length(value) >= ? AND `+store.Visible(c), store.List(prefixes), store.MinPrefix)
	return named, err
}
