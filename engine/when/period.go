// Package when reads the times that people give: as since and until, or in the words of a question.
package when

import (
	"context"
	"math"
	"strconv"
	"strings"
	"time"

	"mesh/engine/field"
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

// Within is the part of the period that is in another too.
func (p Period) Within(other Period) Period {
	if other.Start.After(p.Start) {
		p.Start = other.Start
	}
	if p.End.IsZero() || !other.End.IsZero() && other.End.Before(p.End) {
		p.End = other.End
	}
	return p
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
	return Period{Start: first.Start, End: last.End}, CheckOrder(first, last)
}

// CheckOrder refuses an until that is over when since begins.
func CheckOrder(since, until Bound) error {
	if until.IsOpen() || until.End.After(since.Start) || until.Start.Equal(since.Start) {
		return nil
	}
	return field.Errorf("until", " (%s) is before since (%s): give an earlier since", Label(until.Start), Label(since.Start))
}

// Label writes an instant for a person.
func Label(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

// Read takes the argument of some name as a span back from now, a date or time, a git tag, or words for a time. An empty one is the zero Bound.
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
	if p, ok := parseWords(text, time.Now()); ok { // after the tags, since one may be named 2026-03 or may
		return Bound{Period: p}, nil
	}
	return Bound{}, field.Errorf(name, " %.40q is not a span, date or git tag: use 90m, 24h, 7d, 2w, 3 months, yesterday, 2027-01-31 or a tag such as v1.2.0", text)
}

// mayBeTag rules out what git would read as more than a name, such as v1~2.
func mayBeTag(text string) bool {
	return !strings.ContainsAny(text, " ~^:?*[\\\x00") && !strings.Contains(text, "@{")
}

// parse reads a span back from now, or an ISO date or time, which is local unless it says otherwise.
func parse(text string) (Period, bool) {
	if span, ok := parseSpan(text); ok {
		return instant(time.Now().Add(-span)), true
	}
	for _, layout := range []string{time.DateOnly, "2006/01/02"} {
		if t, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return calendar("day", 0, t), true
		}
	}

	// The zone may stand apart, as git and date write it.
	date, clock, _ := strings.Cut(strings.Replace(strings.ToUpper(text), " ", "T", 1), "T")
	clock = strings.NewReplacer(" +", "+", " -", "-", " UTC", "Z", " GMT", "Z").Replace(clock)
	for _, clockLayout := range []string{"15:04:05", "15:04"} {
		for _, zoneLayout := range []string{"", "Z07:00", "Z0700", "Z07"} {
			if t, err := time.ParseInLocation(time.DateOnly+" "+clockLayout+zoneLayout, date+" "+clock, time.Local); err == nil {
				return instant(t), true
			}
		}
	}
	return Period{}, false
}

func instant(t time.Time) Period { return Period{t, t} }

// parseSpan reads a number and a unit, such as 1.5d. A span reaches back no further than 1970.
func parseSpan(text string) (span time.Duration, ok bool) {
	units := map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": day, "w": 7 * day}
	if text == "" {
		return 0, false
	}
	last := len(text) - 1
	unit := units[strings.ToLower(text[last:])]
	count, err := strconv.ParseFloat(strings.TrimSpace(text[:last]), 64)
	if err != nil || unit == 0 || count < 0 || math.IsNaN(count) {
		return 0, false
	}
	longest := time.Since(time.Unix(0, 0))
	return time.Duration(min(count*float64(unit), float64(longest))), true
}
