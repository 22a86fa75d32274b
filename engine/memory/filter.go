package memory

import (
	"slices"
	"strconv"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/choice"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/rank"
	"mesh/engine/truth"
	"mesh/engine/when"
)

// filter narrows a search or a listing. It applies before anything is ranked or cut.
type filter struct {
	memoryType    Type
	tags          []string // any of them
	everyTag      []string
	author        string
	minConfidence float64
	period        when.Period // in which it was stored
	freshIn       string      // the work tree in which no commit may have made it stale
	personal      bool        // only what follows the user into every project
	only          Only
	worktree      string // in which Only's marks count
	readsEveryRow bool   // which is quicker than looking up, one by one, a type's many rows
	viewed        *view  // what it admits, if that has been read already
}

// check refuses bad values, and spells the tags and the type as they are stored.
func (f *filter) check() error {
	tags, err := guard.Tags(f.tags)
	if err != nil {
		return err
	}
	f.tags = nil
	for _, tag := range tags {
		f.tags = append(f.tags, tag.String())
	}
	if err := choice.Pick("memory_type", &f.memoryType, ""); err != nil {
		return err
	}
	return checkShare("min_confidence", f.minConfidence)
}

// sql returns the filter's conditions, each led by AND.
func (f filter) sql(r store.Reader) (conditions string, args []any) {
	add := func(condition string, values ...any) {
		conditions += " AND " + condition
		args = append(args, values...)
	}
	switch {
	case f.memoryType == "":
	case f.readsEveryRow:
		add("+type = ?", f.memoryType)
	default:
		add("type = ?", f.memoryType)
	}
	if !f.period.Start.IsZero() {
		add("created_at >= ?", store.At(f.period.Start))
	}
	if !f.period.End.IsZero() {
		add("created_at < ?", store.At(f.period.End))
	}
	if f.memoryType == "" && !f.period.IsOpen() { // naming every type lets SQLite use the index by type and time
		add("type IN (SELECT value FROM json_each(?))", store.List(Fact.Choices()))
	}
	if f.author != "" {
		add("author = ?", strings.ToLower(f.author))
	}
	if len(f.tags) > 0 {
		var terms []string
		for _, tag := range f.tags {
			terms = append(terms, tagTerm(r, tag))
		}
		add("num IN (SELECT doc >> ? FROM memory_postings WHERE term IN (SELECT value FROM json_each(?)))", lengthBits, store.List(terms))
	}
	for _, tag := range f.everyTag {
		add("num IN (SELECT doc >> ? FROM memory_postings WHERE term = ?)", lengthBits, tagTerm(r, tag))
	}
	if f.minConfidence > 0 {
		add(effectiveConfidence+" >= ?", store.Now(), f.minConfidence)
	}
	if f.freshIn != "" {
		add("NOT "+truth.IsStale, f.freshIn)
	}
	if f.personal {
		add("(standing = ? OR type = ?) AND NOT unfiled", pinned, Preference)
	}
	if f.only.Pinned {
		add("standing = ?", pinned)
	}
	if f.only.Private {
		add(withheld + " AND private")
	}
	if f.only.Stale {
		add("num IN ("+selectFaded()+" UNION ALL SELECT num FROM memories WHERE "+truth.IsStale+")", store.Now(), f.worktree)
	}
	if f.only.Marked {
		add(truth.IsMarked+" AND "+worthSettling(f.worktree), f.worktree, store.Now())
	}
	return conditions, args
}

// view is what one search may see, and how far the store had got when it began.
type view struct {
	rank.Corpus
	lastWord   int64
	lastChunk  int64
	unindexed  int64 // how often a memory has left the keyword index
	unembedded int   // counted only as far as a batch and one more
}

// last is the number of the newest memory.
func (v view) last() int64 { return int64(len(v.Admitted) - 1) }

// view marks the memories that c may read and the filter admits. It is one statement,
// and while nothing changes, the only one that a search needs before it loads its hits.
func (s *Store) view(c caller.Caller, f filter) (view, error) {
	if f.viewed != nil {
		return *f.viewed, nil
	}
	// With a filter, the query lists the memories that are admitted. Without one nearly all are, so it lists the few others.
	conditions, args := f.sql(s.db)
	listsAdmitted := conditions != ""
	where := hiddenFrom(c)
	if listsAdmitted {
		where = current(c) + conditions
	}
	query := `SELECT (SELECT ifnull(max(num), 0) FROM memories),
		(SELECT n FROM tallies WHERE name = 'memories'), (SELECT n FROM tallies WHERE name = 'unindexed'),
		(SELECT ifnull(max(num), 0) FROM words), (SELECT ifnull(max(seq), 0) FROM vector_chunks),
		(SELECT count(*) FROM (SELECT 1 FROM unembedded LIMIT ` + strconv.Itoa(fillBatchSize+1) + `)),
		(SELECT ifnull(group_concat(num), '') FROM memories WHERE ` + where + ")"

	var v view
	var last, total int
	var list string
	scan := func(row store.Row) error {
		return row.Scan(&last, &total, &v.unindexed, &v.lastWord, &v.lastChunk, &v.unembedded, &list)
	}
	if err := store.Each(s.db, scan, query, args...); err != nil {
		return view{}, err
	}

	v.Admitted = slices.Repeat([]bool{!listsAdmitted}, last+1)
	v.Admitted[0] = false // numbers start at 1
	listed := 0
	for num := range numbers(list) {
		v.Admitted[num] = listsAdmitted
		listed++
	}
	v.Size = total - listed
	if listsAdmitted {
		v.Size = listed
	}
	return v, nil
}
