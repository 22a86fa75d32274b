package when

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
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
		"2027-01-31 09:30:00 +0200": time.Date(2027, 1, 31, 7, 30, 0, 0, time.UTC),
		"2027-01-31 09:30 UTC":      time.Date(2027, 1, 31, 9, 30, 0, 0, time.UTC),
		"2027-01-31T09:30:00.5-05":  time.Date(2027, 1, 31, 14, 30, 0, 5e8, time.UTC),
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
	for _, text := range []string{"7", "d", "-3d", "nand", "3x", "last week 14:00", "25:00", "7日", "2027-02-30", "February 30", "01/02/2027", "next week", "last", "?", "3 days hence", "May or June"} {
		if got, err := Between(t.Context(), nil, "", text); err == nil || !strings.HasPrefix(err.Error(), "until ") {
			t.Errorf("%q gave %v and %v", text, got, err)
		}
	}
	for since, until := range map[string]string{"1d": "2d", "2027-01-02": "2027-01-01", "today": "yesterday"} {
		if got, err := Between(t.Context(), nil, since, until); err == nil {
			t.Errorf("from %s until %s gave %v", since, until, got)
		}
	}
}

func TestBoundsInWords(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	wednesday := time.Date(2027, 3, 31, 15, 30, 0, 0, berlin) // the clocks went forward on Sunday
	for text, want := range map[string]string{
		"now":               "2027-03-31 15:30 2027-03-31 15:30",
		"Yesterday":         "2027-03-30 00:00 2027-03-31 00:00",
		"last night":        "2027-03-30 18:00 2027-03-31 06:00",
		"last week":         "2027-03-22 00:00 2027-03-29 00:00",
		"the past week":     "2027-03-24 15:30 2027-03-31 15:30",
		"7 days":            "2027-03-24 15:30 2027-03-24 15:30",
		"a month ago":       "2027-02-28 15:30 2027-02-28 15:30",
		"1y":                "2026-03-31 15:30 2026-03-31 15:30",
		"2days ago":         "2027-03-29 15:30 2027-03-29 15:30",
		"tomorrow":          "2027-04-01 00:00 2027-04-02 00:00",
		"9am":               "2027-03-31 09:00 2027-03-31 09:00",
		"Sunday at 2:30 PM": "2027-03-28 14:30 2027-03-28 14:30",
		"yesterday 14:00":   "2027-03-30 14:00 2027-03-30 14:00",
		"sunday":            "2027-03-28 00:00 2027-03-29 00:00",
		"Jan 5":             "2027-01-05 00:00 2027-01-06 00:00",
		"April 1st":         "2026-04-01 00:00 2026-04-02 00:00",
		"January 5, 2026":   "2026-01-05 00:00 2026-01-06 00:00",
		"5 Sept. 2026":      "2026-09-05 00:00 2026-09-06 00:00",
		"the 2nd of March":  "2027-03-02 00:00 2027-03-03 00:00",
		"31.1.2027":         "2027-01-31 00:00 2027-02-01 00:00",
		"2027-1-5":          "2027-01-05 00:00 2027-01-06 00:00",
		"2026-12":           "2026-12-01 00:00 2027-01-01 00:00",
		"2026":              "2026-01-01 00:00 2027-01-01 00:00",
	} {
		const layout = "2006-01-02 15:04"
		p, ok := parseWords(text, wednesday)
		if got := p.Start.Format(layout) + " " + p.End.Format(layout); !ok || got != want {
			t.Errorf("%q gave %s and %t, want %s", text, got, ok, want)
		}
	}
}

func TestTimesInQuestions(t *testing.T) {
	wednesday := time.Date(2027, 3, 31, 15, 30, 0, 0, time.UTC)
	write := func(t time.Time) string { return strings.TrimPrefix(t.Format("2006-01-02"), "0001-01-01") }
	for question, want := range map[string]string{
		"what did we decide last week?":      "2027-03-22..2027-03-29 what did we decide",
		"Yesterday's deploy":                 "2027-03-30..2027-03-31 deploy",
		"what broke this morning":            "2027-03-31..2027-04-01 what broke",
		"decisions from last month":          "2027-02-01..2027-03-01 decisions",
		"news in the last week":              "2027-03-24.. news",
		"the past 3 days of CI":              "2027-03-28.. of CI",
		"what changed two weeks ago":         "2027-03-15..2027-03-22 what changed",
		"since Monday, what changed":         "2027-03-29.. what changed",
		"the outage last Wednesday":          "2027-03-24..2027-03-25 the outage",
		"plans in November":                  "2026-11-01..2026-12-01 plans",
		"plans before May 2025":              "..2025-05-01 plans",
		"what happened on 2027-01-05?":       "2027-01-05..2027-01-06 what happened",
		"what did we decide most recently?":  ".. what did we decide most (newest)",
		"news on January 5, 2026":            "2026-01-05..2026-01-06 news",
		"news on the 5th of March":           "2027-03-05..2027-03-06 news",
		"news the day before yesterday":      "2027-03-29..2027-03-30 news",
		"news a few days ago":                "2027-03-25..2027-03-31 news",
		"news over the last couple of weeks": "2027-03-10.. news",
		"news in the last 48h":               "2027-03-29.. news",
		"news earlier today":                 "2027-03-31..2027-04-01 news",
		"last week’s news":                   "2027-03-22..2027-03-29 news",
		"news last weekend":                  "2027-03-27..2027-03-29 news",
		"news last quarter":                  "2026-10-01..2027-01-01 news",
		"news last March":                    "2026-03-01..2026-04-01 news",
		"news in 2026":                       "2026-01-01..2027-01-01 news",
		"news between March and May 2025":    "2025-03-01..2025-06-01 news",
		"news from Monday to Friday":         "2027-03-22..2027-03-27 news",
		"keys in 2048 bits":                  ".. keys in 2048 bits",
		"a last minute change":               ".. a last minute change",
		"this may fail":                      ".. this may fail",
		"how long do sessions last":          ".. how long do sessions last",
		"may logs be kept 30 days":           ".. may logs be kept 30 days",
		"what is it in":                      ".. what is it in",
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

func FuzzTimes(f *testing.F) {
	for _, seed := range []string{"between March and", "from the 5th of", "the last a couple of", "a few", "since", "last", "3mo at", "İ on Jan 5"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if asked := InQuestion(text, time.Now()); len(asked.Rest) > len(text) {
			t.Errorf("%q left %q", text, asked.Rest)
		}
		if bound, err := Read(t.Context(), nil, "since", text); err == nil && bound.End.Before(bound.Start) {
			t.Errorf("%q gave %v", text, bound)
		}
	})
}
