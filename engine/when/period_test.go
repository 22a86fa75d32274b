package when

import (
	"strings"
	"testing"
	"time"
)

func TestSpans(t *testing.T) {
	for since, span := range map[string]time.Duration{"90m": 90 * time.Minute, "24H": day, "1.5d": 36 * time.Hour, "2w": 14 * day} {
		before := time.Now()
		got, err := Between(t.Context(), nil, since, "")
		if now := got.Start.Add(span); err != nil || now.Before(before) || now.After(time.Now()) {
			t.Errorf("%q gave %v and %v", since, got, err)
		}
	}
	if got, err := Between(t.Context(), nil, "99999999999w", ""); err != nil || got.Start.Year() > 1970 {
		t.Errorf("a huge span gave %v and %v", got, err)
	}
}

func TestDates(t *testing.T) {
	for since, want := range map[string]time.Time{
		"2027-01-31":                time.Date(2027, 1, 31, 0, 0, 0, 0, time.Local),
		"2027-01-31 09:30":          time.Date(2027, 1, 31, 9, 30, 0, 0, time.Local),
		"2027-01-31t09:30:15z":      time.Date(2027, 1, 31, 9, 30, 15, 0, time.UTC),
		"2027-01-31T09:30:00+02:00": time.Date(2027, 1, 31, 7, 30, 0, 0, time.UTC),
	} {
		if got, err := Between(t.Context(), nil, since, ""); err != nil || !got.Start.Equal(want) {
			t.Errorf("%q gave %v and %v, want %v", since, got, err, want)
		}
	}
}

func TestUntilADateTakesInThatDay(t *testing.T) {
	p, err := Between(t.Context(), nil, "2027-01-31", "2027-01-31")
	evening := time.Date(2027, 1, 31, 23, 59, 0, 0, time.Local)
	if err != nil || !p.Has(evening) || p.Has(evening.Add(time.Minute)) {
		t.Errorf("got %v and %v", p, err)
	}
}

func TestBadBounds(t *testing.T) {
	for _, text := range []string{"7", "d", "-3d", "nand", "3y", "7日", "2027-02-30", "last week"} {
		if got, err := Between(t.Context(), nil, "", text); err == nil || !strings.HasPrefix(err.Error(), "until ") {
			t.Errorf("%q gave %v and %v", text, got, err)
		}
	}
	if got, err := Between(t.Context(), nil, "1d", "2d"); err == nil {
		t.Errorf("a period that ends before it starts gave %v", got)
	}
}

func TestTimesInQuestions(t *testing.T) {
	wednesday := time.Date(2027, 3, 31, 15, 30, 0, 0, time.UTC)
	write := func(t time.Time) string { return strings.TrimPrefix(t.Format("2006-01-02"), "0001-01-01") }
	for question, want := range map[string]string{
		"what did we decide last week?":     "2027-03-22..2027-03-29 what did we decide",
		"Yesterday's deploy":                "2027-03-30..2027-03-31 deploy",
		"what broke this morning":           "2027-03-31..2027-04-01 what broke",
		"decisions from last month":         "2027-02-01..2027-03-01 decisions",
		"news in the last week":             "2027-03-24.. news",
		"the past 3 days of CI":             "2027-03-28.. of CI",
		"what changed two weeks ago":        "2027-03-15..2027-03-22 what changed",
		"since Monday, what changed":        "2027-03-29.. what changed",
		"the outage last Wednesday":         "2027-03-24..2027-03-25 the outage",
		"plans in November":                 "2026-11-01..2026-12-01 plans",
		"plans before May 2025":             "..2025-05-01 plans",
		"what happened on 2027-01-05?":      "2027-01-05..2027-01-06 what happened",
		"what did we decide most recently?": ".. what did we decide most (newest)",
		"how long do sessions last":         ".. how long do sessions last",
		"may logs be kept 30 days":          ".. may logs be kept 30 days",
		"what is it in":                     ".. what is it in",
	} {
		asked := InQuestion(question, wednesday)
		got := write(asked.Start) + ".." + write(asked.End) + " " + asked.Rest
		if asked.Newest {
			got += " (newest)"
		}
		if got != want {
			t.Errorf("%q gave %q, want %q", question, got, want)
		}
	}
}
