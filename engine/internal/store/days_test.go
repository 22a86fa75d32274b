package store

import (
	"testing"
	"time"
)

func TestDaysRunFromMidnightToMidnight(t *testing.T) {
	days := LastDays(400)
	for i, midnight := range days[:400] {
		first, _ := days.Of(midnight)
		last, found := days.Of(days[i+1] - 1)
		if first != i || last != i || !found || midnight.Local().Day() == midnight.Add(-time.Hour).Local().Day() {
			t.Fatalf("day %d starts at %v, and has its ends in days %d and %d", i, midnight.Local(), first, last)
		}
	}
	for _, outside := range []Time{days[0] - 1, days[400]} {
		if day, found := days.Of(outside); found {
			t.Errorf("%v is in day %d", outside.Local(), day)
		}
	}
}
