package changelog

import (
	"cmp"
	"context"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/git"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
)

// Part asks for Size entries of a changelog, after the newest From.
type Part struct {
	Since      string
	From, Size int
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
func BuildTimeline(ctx context.Context, c caller.Caller, part Part, tasks *task.Ledger, memories *memory.Store, repo *git.Repo) (t Timeline, err error) {
	since, err := periodSince(ctx, part.Since, repo, tasks)
	if err != nil {
		return t, err
	}
	start := store.At(since.start)
	items, commits, workErr := since.work(ctx, c, repo, func(c caller.Caller, earliest store.Time) ([]task.Item, error) {
		return tasks.Outlines(c, earliest, start)
	}, tasks.CommitOutlines)
	decisions, privateDecisions, countErr := memories.CountDecisions(c, start)
	privateItems, privateErr := tasks.PrivateDoneSince(c, start)
	t = Timeline{Since: since.label, Finished: len(items), Decisions: decisions, Commits: len(commits), Private: privateItems + privateDecisions}
	from := min(part.From, t.Total())
	decided, err := memories.DecisionTimes(c, start, from+part.Size)
	if err := cmp.Or(workErr, countErr, privateErr, err); err != nil {
		return t, err
	}

	all := entries(items, commits)
	for _, at := range decided {
		all = append(all, Entry{At: at})
	}
	sortEntries(all)
	var outlines []task.Item
	var bare []*task.Commit
	var skipped, shown int // decisions
	for i, e := range all[:min(from+part.Size, len(all))] {
		switch isDecision := e.Item == nil && e.Commit == nil; {
		case isDecision && i < from:
			skipped++
		case isDecision:
			shown++
		case i < from:
		case e.Item != nil:
			outlines = append(outlines, *e.Item)
		default:
			t.Entries, bare = append(t.Entries, e), append(bare, e.Commit)
		}
	}

	items, itemsErr := tasks.FillItems(c, outlines)
	for i := range items {
		items[i].Commits = slices.DeleteFunc(slices.Clone(items[i].Commits), func(commit task.Commit) bool { return !since.has(commit) })
	}
	t.Entries = append(entries(items, nil), t.Entries...)
	latest, decisionsErr := memories.LatestDecisions(c, start, skipped, shown)
	for i := range latest {
		t.Entries = append(t.Entries, Entry{At: latest[i].CreatedAt, Decision: &latest[i]})
	}
	sortEntries(t.Entries)
	t.Goals, err = tasks.Parents(c, items)
	return t, cmp.Or(itemsErr, decisionsErr, err, tasks.FillCommits(c, bare))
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
