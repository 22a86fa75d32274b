package changelog

import (
	"testing"
	"time"
)

func TestSinceSpans(t *testing.T) {
	for since, span := range map[string]time.Duration{"": 7 * day, "90m": 90 * time.Minute, "24H": day, "1.5d": 36 * time.Hour, "2w": 14 * day} {
		before := time.Now()
		got, err := parseSince(since)
		if now := got.Add(span); err != nil || now.Before(before) || now.After(time.Now()) {
			t.Errorf("%q gave %v and %v", since, got, err)
		}
	}
	if got, err := parseSince("99999999999w"); err != nil || got.Year() > 1970 {
		t.Errorf("a huge span gave %v and %v", got, err)
	}
}

func TestSinceDates(t *testing.T) {
	for since, want := range map[string]time.Time{
		"2027-01-31":                time.Date(2027, 1, 31, 0, 0, 0, 0, time.Local),
		"2027-01-31 09:30":          time.Date(2027, 1, 31, 9, 30, 0, 0, time.Local),
		"2027-01-31t09:30:15z":      time.Date(2027, 1, 31, 9, 30, 15, 0, time.UTC),
		"2027-01-31T09:30:00+02:00": time.Date(2027, 1, 31, 7, 30, 0, 0, time.UTC),
	} {
		if got, err := parseSince(since); err != nil || !got.Equal(want) {
			t.Errorf("%q gave %v and %v, want %v", since, got, err, want)
		}
	}
}

func TestBadSince(t *testing.T) {
	for _, since := range []string{"7", "d", "-3d", "nand", "3y", "7日", "2027-02-30", "last week"} {
		if got, err := parseSince(since); err == nil {
			t.Errorf("%q gave %v", since, got)
		}
	}
}
