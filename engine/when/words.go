package when

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// parseWords reads a since or an until as a question would name it. But "2 weeks" and "2 weeks ago" are an instant, as 2w is.
func parseWords(text string, now time.Time) (Period, bool) {
	words := wordsOf(text)
	switch strings.Join(words, " ") {
	case "now":
		return instant(now), true
	case "tomorrow":
		return calendar("day", -1, now), true
	}
	span := withUnitApart(words)
	if a, length := amountAt(padded(span)); length > 0 {
		rest := strings.Join(span[length:], " ")
		return instant(back(now, a.unit, a.count)), rest == "" || rest == "ago"
	}

	p, length := timeAt(words, now)
	if length < len(words) {
		return timeOfDay(cmp.Or(p, calendar("day", 0, now)), words[length:])
	}
	if p.End.IsZero() { // "the past week" runs up to now
		p.End = now
	}
	return p, true
}

// withUnitApart writes a first word such as "7days" or "3mo" as a number and a unit.
func withUnitApart(words []string) []string {
	unit := strings.TrimLeft(words[0], "0123456789")
	count := strings.TrimSuffix(words[0], unit)
	if count == "" || unit == "" {
		return words
	}
	short := map[string]string{"min": "minute", "mo": "month", "y": "year"}
	return slices.Concat([]string{count, cmp.Or(short[unit], unit)}, words[1:])
}

// timeOfDay reads "14:00" or "at 9 am" as a time on a date, which must be a single day.
func timeOfDay(date Period, words []string) (Period, bool) {
	if !date.End.Equal(date.Start.AddDate(0, 0, 1)) {
		return Period{}, false
	}
	clock := strings.TrimPrefix(strings.Join(words, ""), "at")
	year, month, dayOfMonth := date.Start.Date()
	for _, layout := range []string{"15:04", "3pm", "3:04pm"} {
		if t, err := time.Parse(layout, clock); err == nil {
			return instant(time.Date(year, month, dayOfMonth, t.Hour(), t.Minute(), 0, 0, date.Start.Location())), true
		}
	}
	return Period{}, false
}
