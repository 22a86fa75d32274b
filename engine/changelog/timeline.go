package changelog

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/git"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
)

// Part asks for Size entries of a changelog, after the newest From.
type Part struct {
	Since, Until string
	From, Size   int
}

// Timeline is a part of a changelog, newest first, with the counts of the whole.
type Timeline struct {
	Since                        string // as the Markdown's heading has it
	Entries                      []Entry
	Goals                        map[string]task.Item
	Finished, Decisions, Commits int
	Private                      int // hidden from this caller
}

// Entry is one of a finished item, a decision, or a commit that no item accounts for.
type Entry struct {
	At       store.Time
	Item     *task.Item
	Decision *memory.Memory
	Commit   *task.Commit
}

// Total counts the entries of the whole.
func (t Timeline) Total() int { return t.Finished + t.Decisions + t.Commits }

// BuildTimeline lists what Build would, but reads the text of only the part's entries.
func BuildTimeline(
	ctx context.Context, c caller.Caller, part Part, tasks *task.Ledger, memories *memory.Store, repo *git.Repo,
) (Timeline, error) {
	since, err := periodOf(ctx, Request{Since: part.Since, Until: part.Until}, repo, tasks)
	if err != nil {
		return Timeline{}, err
	}
	r := timelineReader{caller: c, tasks: tasks, memories: memories, period: since}
	r.start, r.end = since.bounds()

	items, commits, err := r.outlines(ctx, repo)
	if err != nil {
		return Timeline{}, err
	}
	t, err := r.count(items, commits)
	if err != nil {
		return Timeline{}, err
	}

	from := min(part.From, t.Total())
	decisionTimes, err := memories.Times(c, since.decisions(), from+part.Size)
	if err != nil {
		return Timeline{}, fmt.Errorf("dating the decisions: %w", err)
	}
	all := entries(items, commits)
	for _, at := range decisionTimes {
		all = append(all, Entry{At: at})
	}
	sortEntries(all)

	err = r.fill(&t, pageOf(all, from, part.Size))
	return t, err
}

// timelineReader reads a period's entries for one caller.
type timelineReader struct {
	caller     caller.Caller
	tasks      *task.Ledger
	memories   *memory.Store
	period     period
	start, end store.Time
}

// outlines lists the period's items and other commits, without their text.
func (r timelineReader) outlines(ctx context.Context, repo *git.Repo) ([]task.Item, []task.Commit, error) {
	items, err := r.tasks.Outlines(r.caller, store.At(r.period.earliest), r.start)
	if err != nil {
		return nil, nil, err
	}
	commits, err := r.tasks.CommitOutlines(r.caller, r.period.earliestCommit())
	if err != nil {
		return nil, nil, fmt.Errorf("listing the commits: %w", err)
	}
	return r.period.narrow(ctx, repo, items, commits)
}

// count returns a timeline with the totals and no entries.
func (r timelineReader) count(items []task.Item, commits []task.Commit) (Timeline, error) {
	decisions, privateDecisions, err := r.memories.CountIn(r.caller, r.period.decisions())
	if err != nil {
		return Timeline{}, fmt.Errorf("counting the decisions: %w", err)
	}
	privateItems, err := r.tasks.PrivateDoneBetween(r.caller, r.start, r.end)
	if err != nil {
		return Timeline{}, fmt.Errorf("counting the private tasks: %w", err)
	}
	return Timeline{
		Since:     r.period.label,
		Finished:  len(items),
		Decisions: decisions,
		Commits:   len(commits),
		Private:   privateItems + privateDecisions,
	}, nil
}

// page is the entries of a part, by kind. Decisions are known only by their place among the decisions.
type page struct {
	items                       []task.Item
	commits                     []*task.Commit
	skippedDecisions, decisions int
}

func pageOf(all []Entry, from, size int) (p page) {
	for i, entry := range all[:min(from+size, len(all))] {
		isDecision := entry.Item == nil && entry.Commit == nil
		switch {
		case i < from && isDecision:
			p.skippedDecisions++
		case i < from:
		case isDecision:
			p.decisions++
		case entry.Item != nil:
			p.items = append(p.items, *entry.Item)
		default:
			p.commits = append(p.commits, entry.Commit)
		}
	}
	return p
}

// fill reads the text of a page's entries into a timeline.
func (r timelineReader) fill(t *Timeline, p page) error {
	items, err := r.tasks.FillItems(r.caller, p.items)
	if err != nil {
		return err
	}
	isOutside := func(commit task.Commit) bool { return !r.period.has(commit) }
	for i := range items {
		items[i].Commits = slices.DeleteFunc(slices.Clone(items[i].Commits), isOutside)
	}
	t.Entries = entries(items, nil)

	if err := r.tasks.FillCommits(r.caller, p.commits); err != nil {
		return err
	}
	for _, commit := range p.commits {
		t.Entries = append(t.Entries, Entry{At: commit.At, Commit: commit})
	}

	decisions, err := r.memories.Page(r.caller, r.period.decisions(), p.skippedDecisions, p.decisions)
	if err != nil {
		return fmt.Errorf("reading the decisions: %w", err)
	}
	for i := range decisions {
		t.Entries = append(t.Entries, Entry{At: decisions[i].CreatedAt, Decision: &decisions[i]})
	}
	sortEntries(t.Entries)

	t.Goals, err = r.tasks.Parents(r.caller, items)
	return err
}

// entries turns lists that are oldest first around, so that those of one second stay in order.
func entries(items []task.Item, commits []task.Commit) []Entry {
	all := make([]Entry, 0, len(items)+len(commits))
	for i := range slices.Backward(items) {
		all = append(all, Entry{At: items[i].CompletedAt, Item: &items[i]})
	}
	for i := range slices.Backward(commits) {
		all = append(all, Entry{At: commits[i].At, Commit: &commits[i]})
	}
	return all
}

func sortEntries(all []Entry) {
	slices.SortStableFunc(all, func(a, b Entry) int { return cmp.Compare(b.At, a.At) })
}
