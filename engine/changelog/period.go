package changelog

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"mesh/engine/git"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
	"mesh/engine/when"
)

// usualSpan is what a changelog covers if it is given no start.
const usualSpan = 7 * 24 * time.Hour

// period is what a changelog covers.
type period struct {
	label    string
	start    time.Time
	end      time.Time       // zero for now
	earliest time.Time       // of anything in it
	head     string          // since a tag: HEAD, or the commit of the tag that ends it
	commits  []git.Commit    // since a tag: those that head has and the tag has not
	hashes   map[string]bool // the same, or nil since a time
}

// periodOf reads each of a request's bounds as a time or else as a tag.
func periodOf(ctx context.Context, request Request, repo *git.Repo, tasks *task.Ledger) (period, error) {
	since, err := readBound(ctx, "since", request.Since, repo, tasks)
	if err != nil {
		return period{}, err
	}
	until, err := readBound(ctx, "until", request.Until, repo, tasks)
	if err != nil {
		return period{}, err
	}
	if since.IsOpen() {
		since.Start = cmp.Or(until.End, time.Now()).Add(-usualSpan)
	}
	if err := when.CheckOrder(since, until); err != nil {
		return period{}, err
	}

	p := period{label: labelOf(since, request.Since, since.Start), start: since.Start, end: until.End, earliest: since.Start, head: "HEAD"}
	if !until.IsOpen() {
		p.label += " until " + labelOf(until, request.Until, until.End)
	}
	if since.Tagged == nil {
		return p, nil
	}
	if until.Tagged != nil {
		p.head = until.Tagged.SHA
	}
	return p.after(ctx, since.Tagged.SHA, repo)
}

// readBound dates a tag by the ledger, which may know its commit's time to the millisecond.
func readBound(ctx context.Context, name, text string, repo *git.Repo, tasks *task.Ledger) (when.Bound, error) {
	bound, err := when.Read(ctx, repo, name, text)
	if err != nil || bound.Tagged == nil {
		return bound, err
	}
	made, err := tasks.MadeAt(bound.Tagged.SHA, bound.Tagged.Time)
	if err != nil {
		return bound, fmt.Errorf("dating %s: %w", text, err)
	}
	bound.Period = when.Period{Start: made, End: made}
	return bound, nil
}

func labelOf(bound when.Bound, text string, at time.Time) string {
	if bound.Tagged != nil {
		return strings.TrimSpace(text)
	}
	return when.Label(at)
}

// after goes by ancestry, not by the clock: work that was merged after a release may have been done before it.
func (p period) after(ctx context.Context, tagged string, repo *git.Repo) (period, error) {
	commits, err := repo.Messages(ctx, git.Range{Include: []string{p.head}, Exclude: []string{tagged}, Newest: maxReleased})
	if err != nil {
		return period{}, fmt.Errorf("listing the commits since %s: %w", p.label, err)
	}
	if p.head == "HEAD" {
		commits = slices.DeleteFunc(commits, func(commit git.Commit) bool { return p.endsBefore(commit.Time) })
	}
	p.earliest = time.Unix(0, 0)
	p.commits = commits
	p.hashes = make(map[string]bool, len(commits))
	for _, commit := range commits {
		p.hashes[commit.SHA] = true
	}
	return p, nil
}

// bounds is the period's start and end, for a query.
func (p period) bounds() (start, end store.Time) {
	if p.end.IsZero() {
		return store.At(p.start), math.MaxInt64
	}
	return store.At(p.start), store.At(p.end)
}

func (p period) decisions() memory.Span {
	start, end := p.bounds()
	return memory.Span{Only: memory.Decision, Start: start, End: end}
}

func (p period) endsBefore(t time.Time) bool { return !when.Period{End: p.end}.Has(t) }

// maxReleased bounds the commits since a tag.
const maxReleased = 20_000

func (p period) isSinceTag() bool { return p.hashes != nil }

// earliestCommit is earliest to the second, as git gives times.
func (p period) earliestCommit() store.Time { return store.At(p.earliest.Truncate(time.Second)) }

// has reports whether a commit is in the period. Since a time, a commit that was copied gives way to its copy.
func (p period) has(commit task.Commit) bool {
	if p.isSinceTag() {
		return p.hashes[commit.SHA]
	}
	return !commit.Gone && commit.CopiedTo == "" && !p.endsBefore(commit.At.Local())
}

// narrow takes all since p.earliest, and returns the period's items and the commits that none of them accounts for.
func (p period) narrow(ctx context.Context, repo *git.Repo, items []task.Item, commits []task.Commit) ([]task.Item, []task.Commit, error) {
	items, err := p.narrowItems(ctx, repo, items)
	if err != nil {
		return nil, nil, err
	}
	accounted := map[string]bool{}
	for _, item := range items {
		for _, commit := range item.Commits {
			accounted[commit.SHA] = true
		}
	}
	commits = append(p.unrecorded(commits), commits...)
	commits = slices.DeleteFunc(commits, func(commit task.Commit) bool { return accounted[commit.SHA] || !p.has(commit) })
	return items, commits, nil
}

// narrowItems keeps the items of the period. Since a tag, work that is only on other branches waits for the release that merges it.
func (p period) narrowItems(ctx context.Context, repo *git.Repo, items []task.Item) ([]task.Item, error) {
	isLater := func(item task.Item) bool { return p.endsBefore(item.CompletedAt.Local()) }
	if !p.isSinceTag() {
		return slices.DeleteFunc(items, isLater), nil
	}
	isEarlier := func(item task.Item) bool { return item.CompletedAt.Local().Before(p.start) }
	var recent []string
	for _, item := range items {
		for _, commit := range item.Commits {
			if !commit.Gone && !isEarlier(item) {
				recent = append(recent, commit.SHA)
			}
		}
	}
	unmerged, err := repo.Hashes(ctx, git.Range{Include: recent, Exclude: []string{p.head}})
	if err != nil {
		return nil, fmt.Errorf("finding the unmerged commits: %w", err)
	}
	slices.Sort(unmerged)

	return slices.DeleteFunc(items, func(item task.Item) bool {
		if slices.ContainsFunc(item.Commits, p.has) {
			return false
		}
		return isEarlier(item) || isLater(item) || isOnlyElsewhere(item, unmerged)
	}), nil
}

// isOnlyElsewhere reports whether an item has live commits, and all are among some sorted hashes.
func isOnlyElsewhere(item task.Item, unmerged []string) bool {
	elsewhere := false
	for _, commit := range item.Commits {
		if _, found := slices.BinarySearch(unmerged, commit.SHA); found {
			elsewhere = true
		} else if !commit.Gone {
			return false
		}
	}
	return elsewhere
}

// unrecorded is the commits since a tag that are older than the ledger.
func (p period) unrecorded(recorded []task.Commit) []task.Commit {
	if len(p.commits) == 0 {
		return nil
	}
	known := map[string]bool{}
	for _, commit := range recorded {
		known[commit.SHA] = true
	}
	isKnownOrMerge := func(commit git.Commit) bool { return known[commit.SHA] || len(commit.Parents) > 1 }
	return task.Describe(slices.DeleteFunc(slices.Clone(p.commits), isKnownOrMerge))
}
