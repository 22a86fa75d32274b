package archive

import (
	"testing"
	"time"

	"mesh/engine/internal/store"
)

func TestDatesAsSpreadsheetsSaveThem(t *testing.T) {
	day := time.Date(2026, time.March, 14, 0, 0, 0, 0, time.UTC)
	for text, want := range map[string]time.Time{
		"14/03/2026": day, "3/14/2026": day, "14.03.2026": day, "2026/03/14": day, "14 Mar 2026": day, "March 14, 2026": day,
		"3/14/2026 2:00 PM": day.Add(14 * time.Hour),
		"03/03/2026":        day.AddDate(0, 0, -11),
	} {
		if got, err := parseTime(text); err != nil || got != store.At(want) {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
}
