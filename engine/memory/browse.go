package memory

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/choice"
	"mesh/engine/internal/store"
)

// Only narrows a search to the memories that have each of some marks.
type Only struct {
	Pinned, Stale, Private bool
	Marked                 bool // stale or in need of a check because the code has changed, as Store.Marked counts them
}

// Order is how a list of memories is sorted.
type Order string

const (
	Newest             Order = "newest"
	Oldest             Order = "oldest"
	MostUsed           Order = "most_used"
	LeastUsed          Order = "least_used"
	LongestUnconfirmed Order = "longest_unconfirmed"
)

// Choices lists the orders.
func (Order) Choices() []Order {
	return []Order{Newest, Oldest, MostUsed, LeastUsed, LongestUnconfirmed}
}

func (o Order) sql() string {
	switch o {
	case Oldest:
		return "num"
	case MostUsed:
		return "uses DESC, num DESC"
	case LeastUsed:
		return "uses, num"
	case LongestUnconfirmed:
		return "confirmed_at, num"
	}
	return "num DESC"
}

// BrowseRequest asks for one page of the memories that match a query or, with none, of all.
type BrowseRequest struct {
	Query       string // its #tags must all be there
	Type        Type
	Tag, Author string
	Only        Only
	OutOfUse    bool  // the retired and replaced memories, in place of those that hold
	Sort        Order // by default the best match, or else the newest, comes first
	From, Size  int
	Branch      string // the one that is checked out
}

// start is From, or the start of the last page if the list has shrunk to less.
func (b BrowseRequest) start(total int) int {
	if b.From < total {
		return b.From
	}
	return max(0, total-1) / max(1, b.Size) * b.Size
}

// BrowsePage is the answer to a BrowseRequest.
type BrowsePage struct {
	Memories    []Memory
	From, Total int
	Weak        []Memory // near misses
	DidYouMean  string
	Warnings    []string
	Counts      Counts // of the whole store
	// Tags and Authors are those of the newest memories, to offer as filters.
	Tags, Authors []string
}

// Browse lists or searches, for a person who is looking for something to correct.
func (s *Store) Browse(ctx context.Context, c caller.Caller, b BrowseRequest) (page BrowsePage, err error) {
	f := filter{memoryType: b.Type, tags: []string{strings.TrimPrefix(b.Tag, "#")}, author: b.Author, only: b.Only, worktree: c.Worktree}
	if err := f.check(); err != nil {
		return page, err
	}
	if err := choice.Pick("sort", &b.Sort, ""); err != nil {
		return page, err
	}
	b.Query, err = s.takeTags(b.Query, &f)
	if err != nil {
		return page, err
	}

	switch {
	case b.OutOfUse:
		page, err = s.outOfUse(c, b, f)
	case b.Query == "":
		page, err = s.listed(c, b, f)
	default:
		page, err = s.searched(ctx, c, b, f)
	}
	if err != nil {
		return page, err
	}
	page.Counts, err = s.Count(c)
	if err != nil {
		return page, err
	}
	page.Tags, page.Authors, err = s.facets(c)
	return page, err
}

// listed is a page of all that a filter admits.
func (s *Store) listed(c caller.Caller, b BrowseRequest, f filter) (page BrowsePage, err error) {
	f.readsEveryRow = f.author != "" // the index of types can count only by itself
	page.Total, err = s.countAdmitted(c, f)
	if err != nil {
		return page, err
	}
	page.From = b.start(page.Total)

	nums, err := s.admitted(c, f, b.Sort, page.From, b.Size, page.Total)
	if err != nil {
		return page, err
	}
	page.Memories, err = s.pageOfNums(c, nums, "", 0, b.Size)
	return page, err
}

// admitted numbers a page of the memories that a filter admits, given their total.
func (s *Store) admitted(c caller.Caller, f filter, sort Order, from, size, total int) ([]int64, error) {
	// If few are admitted, SQLite should sort those, and not read every row in order to find them.
	const few = 2000
	order := sort.sql()
	if total <= few {
		order = "+" + order
	} else {
		f.readsEveryRow = true
	}
	conditions, args := f.sql(s.db)
	query := "SELECT num FROM memories WHERE " + notHidden(c) + conditions + " ORDER BY " + order + " LIMIT ? OFFSET ?"
	return store.All(s.db, store.Column[int64], query, append(args, size, from)...)
}

func (s *Store) countAdmitted(c caller.Caller, f filter) (int, error) {
	conditions, args := f.sql(s.db)
	if conditions == "" {
		counts, err := s.Count(c)
		return counts.Current, err
	}
	return store.Value[int](s.db, "SELECT count(*) FROM memories WHERE "+notHidden(c)+conditions, args...)
}

// CountStale counts what Browse lists as stale.
func (s *Store) CountStale(c caller.Caller) (int, error) {
	return s.countAdmitted(c, filter{only: Only{Stale: true}, worktree: c.Worktree})
}

// outOfUse is a page of the retired and replaced memories. Recall does not see those, so the query's words must all be there.
func (s *Store) outOfUse(c caller.Caller, b BrowseRequest, f filter) (page BrowsePage, err error) {
	conditions, args := f.sql(s.db)
	where := isOutOfUse(c) + conditions
	words := strings.Fields(strings.ToLower(b.Query))
	var ids []string
	scan := func(row store.Row) error {
		var id, content string
		if err := row.Scan(&id, store.Text(&content)); err != nil {
			return err
		}
		content = strings.ToLower(content)
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(content, word) }) {
			ids = append(ids, id)
		}
		return nil
	}
	if err := store.Each(s.db, scan, "SELECT id, content FROM memories WHERE "+where+" ORDER BY +"+b.Sort.sql(), args...); err != nil {
		return page, err
	}
	page.Total = len(ids)
	page.From = b.start(page.Total)
	page.Memories, err = s.queryMarked(c, inListedOrder, store.List(firstN(ids[page.From:], b.Size)))
	return page, err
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
		var prefix, id, content, author, editor string
		if err := row.Scan(&prefix, &id, store.Text(&content), &author, &editor); err != nil {
			return err
		}
		named[prefix] = Excerpt{ID: id, Content: excerpt(content), Byline: caller.Byline(author, editor)}
		return nil
	}
	// Ids are hexadecimal, so 'g' sorts after any rest of one.
	err := store.Each(s.db, add, `SELECT value, memories.id, content, author, edited_by
		FROM json_each(?) CROSS JOIN memories ON memories.id >= value AND memories.id < value || 'g'
		WHERE length(value) >= ? AND `+store.Visible(c), store.List(prefixes), store.MinPrefix)
	return named, err
}
