package changelog

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"mesh/engine/git"
	"mesh/engine/task"
)

const day = 24 * time.Hour

// parseSince reads a span back from now, or a date or time, which is local unless it says otherwise.
func parseSince(since string) (time.Time, error) {
	since = cmp.Or(strings.TrimSpace(since), "7d")
	units := map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": day, "w": 7 * day}
	number, suffix := since[:len(since)-1], strings.ToLower(since[len(since)-1:])
	if count, err := strconv.ParseFloat(strings.TrimSpace(number), 64); err == nil && count >= 0 && units[suffix] > 0 {
		span := min(count*float64(units[suffix]), float64(time.Since(time.Unix(0, 0))))
		return time.Now().Add(-time.Duration(span)), nil
	}
	stamp := strings.Replace(strings.ToUpper(since), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly, "2006/01/02"} {
		if t, err := time.ParseInLocation(layout, stamp, time.Local); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("since %.40q is not a span, date or git tag: use 90m, 24h, 7d, 2w, 2027-01-31 or a tag such as v1.2.0", since)
}

// period is what a changelog covers.
type period struct {
	label    string
	start    time.Time
	earliest time.Time       // of anything in it
	commits  []git.Commit    // since a tag: those that HEAD has and the tag has not
	hashes   map[string]bool // the same, or nil since a time
}

func periodSince(ctx context.Context, since string, repo *git.Repo, tasks *task.Ledger) (period, error) {
	start, notATime := parseSince(since)
	if tag := strings.TrimSpace(since); repo != nil && notATime != nil && mayBeTag(tag) {
		tagged, found, err := repo.Find(ctx, "refs/tags/"+tag)
		if found {
			return periodAfter(ctx, tag, tagged, repo, tasks)
		}
		notATime = cmp.Or(err, notATime)
	}
	return period{label: start.Local().Format("2006-01-02 15:04"), start: start, earliest: start}, notATime
}

// mayBeTag rules out what git would read as more than a name, such as v1~2.
func mayBeTag(text string) bool {
	return !strings.ContainsAny(text, " ~^:?*[\\\x00") && !strings.Contains(text, "@{")
}

// periodAfter goes by ancestry, not by the clock: work that was merged after a release may have been done before it.
func periodAfter(ctx context.Context, tag string, tagged git.Commit, repo *git.Repo, tasks *task.Ledger) (period, error) {
	start, err := tasks.MadeAt(tagged.SHA, tagged.Time)
	if err != nil {
		return period{}, err
	}
	p := period{label: tag, start: start, earliest: time.Unix(0, 0), hashes: map[string]bool{}}
	p.commits, err = repo.Messages(ctx, git.Range{Include: []string{"HEAD"}, Exclude: []string{tagged.SHA}, Newest: maxReleased})
	for _, commit := range p.commits {
		p.hashes[commit.SHA] = true
	}
	return p, err
}

const maxReleased = 20_000

// has leaves out a commit whose copy stands for it, unless it is the one that a release contains.
func (p period) has(commit task.Commit) bool {
	return p.hashes[commit.SHA] || p.hashes == nil && !commit.Gone && commit.CopiedTo == ""
}

// finished keeps the items of the period, each with its commits in it. Since a tag, work
// that is only on other branches waits for the release that merges it.
func (p period) finished(ctx context.Context, repo *git.Repo, items []task.Item) ([]task.Item, error) {
	if p.hashes == nil {
		return items, nil
	}
	var recent []string
	for _, item := range items {
		for _, commit := range item.Commits {
			if !commit.Gone && !item.CompletedAt.Local().Before(p.start) {
				recent = append(recent, commit.SHA)
			}
		}
	}
	unmerged, err := repo.Hashes(ctx, git.Range{Include: recent, Exclude: []string{"HEAD"}})
	slices.Sort(unmerged)
	return slices.DeleteFunc(items, func(item task.Item) bool {
		merged, apart := false, false
		for _, commit := range item.Commits {
			_, elsewhere := slices.BinarySearch(unmerged, commit.SHA)
			merged, apart = merged || !elsewhere && !commit.Gone, apart || elsewhere
		}
		earlier, onlyElsewhere := item.CompletedAt.Local().Before(p.start), apart && !merged
		return !slices.ContainsFunc(item.Commits, p.has) && (earlier || onlyElsewhere)
	}), err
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
	return task.Describe(slices.DeleteFunc(slices.Clone(p.commits), func(c git.Commit) bool { return known[c.SHA] || len(c.Parents) > 1 }))
}
