// Package when reads the times that people give: as since and until, or in the words of a question.
package when

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"mesh/engine/git"
)

const day = 24 * time.Hour

// Period runs from Start up to End, which is not part of it. A zero time leaves that side open.
type Period struct{ Start, End time.Time }

// IsOpen reports whether the period is all of time.
func (p Period) IsOpen() bool { return p.Start.IsZero() && p.End.IsZero() }

// Has reports whether an instant is in the period.
func (p Period) Has(t time.Time) bool {
	return !t.Before(p.Start) && (p.End.IsZero() || t.Before(p.End))
}

// Bound is what a since or an until names. An instant starts and ends at once, and a date lasts all day.
type Bound struct {
	Period
	Tagged *git.Commit // if it names a git tag
}

// Between reads a since and an until, either of which may be empty. repo may be nil.
func Between(ctx context.Context, repo *git.Repo, since, until string) (Period, error) {
	first, err := Read(ctx, repo, "since", since)
	if err != nil {
		return Period{}, err
	}
	last, err := Read(ctx, repo, "until", until)
	if err != nil {
		return Period{}, err
	}
	p := Period{Start: first.Start, End: last.End}
	return p, p.Check()
}

// Check refuses a period that ends before it starts.
func (p Period) Check() error {
	if p.End.IsZero() || !p.End.Before(p.Start) {
		return nil
	}
	return fmt.Errorf("until (%s) is before since (%s): give an earlier since", Label(p.End), Label(p.Start))
}

// Label writes an instant for a person.
func Label(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

// Read takes the argument of some name as a span back from now, a date, a time or else a git tag. An empty one is the zero Bound.
func Read(ctx context.Context, repo *git.Repo, name, text string) (Bound, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return Bound{}, nil
	}
	if p, ok := parse(text); ok {
		return Bound{Period: p}, nil
	}
	if repo != nil && mayBeTag(text) {
		tagged, found, err := repo.Find(ctx, "refs/tags/"+text)
		if err != nil {
			return Bound{}, err
		}
		if found { // git gives times to the second
			return Bound{Period{tagged.Time, tagged.Time.Add(time.Second)}, &tagged}, nil
		}
	}
	return Bound{}, fmt.Errorf("%s %.40q is not a span, date or git tag: use 90m, 24h, 7d, 2w, 2027-01-31 or a tag such as v1.2.0", name, text)
}

// mayBeTag rules out what git would read as more than a name, such as v1~2.
func mayBeTag(text string) bool {
	return !strings.ContainsAny(text, " ~^:?*[\\\x00") && !strings.Contains(text, "@{")
}

// parse reads a span back from now, or a date or time, which is local unless it says otherwise.
func parse(text string) (Period, bool) {
	if span, ok := parseSpan(text); ok {
		t := time.Now().Add(-span)
		return Period{t, t}, true
	}
	for _, layout := range []string{time.DateOnly, "2006/01/02"} {
		if t, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return Period{t, t.AddDate(0, 0, 1)}, true
		}
	}
	stamp := strings.Replace(strings.ToUpper(text), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if t, err := time.ParseInLocation(layout, stamp, time.Local); err == nil {
			return Period{t, t}, true
		}
	}
	return Period{}, false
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
