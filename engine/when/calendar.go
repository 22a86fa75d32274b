package when

import (
	"strings"
	"time"
)

func isUnit(word string) bool {
	return isShortUnit(word) || isOneOf(strings.TrimSuffix(word, "s"), "day week month quarter year")
}

// isShortUnit reports the units that people count from now, and not by the calendar.
func isShortUnit(word string) bool { return isOneOf(strings.TrimSuffix(word, "s"), "minute hour") }

// back goes some units back from an instant.
func back(t time.Time, unit string, count int) time.Time {
	switch strings.TrimSuffix(unit, "s") {
	case "minute":
		return t.Add(-time.Duration(count) * time.Minute)
	case "hour":
		return t.Add(-time.Duration(count) * time.Hour)
	case "day":
		return t.AddDate(0, 0, -count)
	case "week":
		return t.AddDate(0, 0, -7*count)
	case "month":
		return monthsBack(t, count)
	case "quarter":
		return monthsBack(t, 3*count)
	}
	return monthsBack(t, 12*count)
}

// monthsBack stops at the end of a shorter month, where AddDate would run on into the next.
func monthsBack(t time.Time, count int) time.Time {
	earlier := t.AddDate(0, -count, 0)
	if earlier.Day() != t.Day() {
		return earlier.AddDate(0, 0, -earlier.Day())
	}
	return earlier
}

// calendar is the whole unit of time, such as a day, that lies some of them ago. Weeks start on Monday.
func calendar(unit string, ago int, now time.Time) Period {
	year, month, date := now.Date()
	var hour, minute int
	switch strings.TrimSuffix(unit, "s") {
	case "minute":
		hour, minute = now.Hour(), now.Minute()
	case "hour":
		hour = now.Hour()
	case "week":
		date -= (int(now.Weekday()) + 6) % 7
	case "month":
		date = 1
	case "quarter":
		month -= (month - 1) % 3
		date = 1
	case "year":
		month, date = time.January, 1
	}
	current := time.Date(year, month, date, hour, minute, 0, 0, now.Location())
	return Period{back(current, unit, ago), back(current, unit, ago-1)}
}
