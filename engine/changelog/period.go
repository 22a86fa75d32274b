package changelog

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"mesh/engine/git"
	"mesh/engine/internal/store"
	"mesh/engine/task"
)

const day = 24 * time.Hour

// parseSince reads a span back from now, or a date or time, which is local unless it says otherwise.
func parseSince(since string) (time.Time, error) {
	since = cmp.Or(strings.TrimSpace(since), "7d")
	if span, ok := parseSpan(since); ok {
		return time.Now().Add(-span), nil
	}
	layouts := []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly, "2006/01/02"}
	stamp := strings.Replace(strings.ToUpper(since), " ", "T", 1)
	for _, layout := range layouts {
		if t, err := time.ParseInLocation(layout, stamp, time.Local); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf(
		"since %.40q is not a span, date or git tag: use 90m, 24h, 7d, 2w, 2027-01-31 or a tag such as v1.2.0", since)
}

// parseSpan reads a number and a unit, such as 1.5d. A span reaches back no further than 1970.
func parseSpan(text string) (span time.Duration, ok bool) {
	units := map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": day, "w": 7 * day}
	last := len(text) - 1
	unit := units[strings.ToLower(text[last:])]
	count, err := strconv.ParseFloat(strings.TrimSpace(text[:last]), 64)
	if err != nil || unit == 0 || count < 0 || math.IsNaN(count) {
		return 0, false
	}
	longest := time.Since(time.Unix(0, 0))
	return time.Duration(min(count*float64(unit), float64(longest))), true
}

// period is what a changelog covers.
type period struct {
	label    string
	start    time.Time
	earliest time.Time       // of anything in it
	commits  []git.Commit    // since a tag: those that HEAD has and the tag has not
	hashes   map[string]bool // the same, or nil since a time
}

// periodSince reads since as a time or else as a tag.
func periodSince(ctx context.Context, since string, repo *git.Repo, tasks *task.Ledger) (period, error) {
	start, parseErr := parseSince(since)
	if parseErr == nil {
		return period{label: start.Local().Format("2006-01-02 15:04"), start: start, earliest: start}, nil
	}

	tag := strings.TrimSpace(since)
	if repo == nil || !mayBeTag(tag) {
		return period{}, parseErr
	}
	tagged, found, err := repo.Find(ctx, "refs/tags/"+tag)
	if err != nil {
		return period{}, err
	}
	if !found {
		return period{}, parseErr
	}
	return periodAfter(ctx, tag, tagged, repo, tasks)
}

// mayBeTag rules out what git would read as more than a name, such as v1~2.
func mayBeTag(text string) bool {
	return !strings.ContainsAny(text, " ~^:?*[\\\x00") && !strings.Contains(text, "@{")
}

// periodAfter goes by ancestry, not by the clock: work that was merged after a release may have been done before it.
func periodAfter(ctx context.Context, tag string, tagged git.Commit, repo *git.Repo, tasks *task.Ledger) (period, error) {
	start, err := tasks.MadeAt(tagged.SHA, tagged.Time)
	if err != nil {
		return period{}, fmt.Errorf("dating %s: %w", tag, err)
	}
	commits, err := repo.Messages(ctx, git.Range{Include: []string{"HEAD"}, Exclude: []string{tagged.SHA}, Newest: maxReleased})
	if err != nil {
		return period{}, fmt.Errorf("listing the commits since %s: %w", tag, err)
	}
	hashes := make(map[string]bool, len(commits))
	for _, commit := range commits {
		hashes[commit.SHA] = true
	}
	return period{label: tag, start: start, earliest: time.Unix(0, 0), commits: commits, hashes: hashes}, nil
}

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
	return !commit.Gone && commit.CopiedTo == ""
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
	if !p.isSinceTag() {
		return items, nil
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
	unmerged, err := repo.Hashes(ctx, git.Range{Include: recent, Exclude: []string{"HEAD"}})
	if err != nil {
		return nil, fmt.Errorf("finding the unmerged commits: %w", err)
	}
	slices.Sort(unmerged)

	return slices.DeleteFunc(items, func(item task.Item) bool {
		if slices.ContainsFunc(item.Commits, p.has) {
			return false
		}
		return isEarlier(item) || isOnlyElsewhere(item, unmerged)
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
