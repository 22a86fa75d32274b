package when

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// Asked is what an English question says about time.
type Asked struct {
	Period        // open if the question names none
	Newest bool   // it asks for the most recent
	Rest   string // the question without those words
}

// InQuestion finds the first phrase that names a time, such as "last week", "3 days ago" or "since March".
func InQuestion(question string, now time.Time) Asked {
	written := strings.Fields(question)
	words := make([]string, len(written))
	for i, word := range written {
		words[i] = strings.TrimSuffix(strings.Trim(strings.ToLower(word), ".,;:?!()"), "'s")
	}

	for i := range words {
		p, length := phraseAt(words[i:], now)
		if length > 0 {
			return Asked{Period: p, Rest: strings.Join(slices.Delete(written, i, i+length), " ")}
		}
	}
	for i, word := range words {
		isLastOne := word == "last" && i > 0 && slices.Contains([]string{"the", "our", "my", "decide", "decided"}, words[i-1])
		if isLastOne || slices.Contains([]string{"recently", "recent", "lately", "latest", "newest"}, word) {
			return Asked{Newest: true, Rest: strings.Join(slices.Delete(written, i, i+1), " ")}
		}
	}
	return Asked{Rest: question}
}

// phraseAt reads the phrase that words begin with, and returns how many of them it takes.
func phraseAt(words []string, now time.Time) (p Period, length int) {
	if !slices.Contains([]string{"since", "after", "before", "until", "in", "on", "during", "from"}, words[0]) {
		return relativeAt(words, now)
	}
	p, length = relativeAt(words[1:], now)
	if length == 0 {
		p, length = namedAt(words[1:], now)
	}
	if length == 0 {
		return Period{}, 0
	}
	switch words[0] {
	case "since":
		p = Period{Start: p.Start}
	case "after":
		p = Period{Start: p.End}
	case "before":
		p = Period{End: p.Start}
	case "until":
		p = Period{End: p.End}
	}
	return p, 1 + length
}

// relativeAt reads a time that is counted from now. "Last week" is the calendar's, and "the last week" the seven days up to now.
func relativeAt(words []string, now time.Time) (p Period, length int) {
	w := append(slices.Clone(words[:min(len(words), 4)]), "", "", "", "")
	count, isCounted := number(w[0])
	weekday, isWeekday := weekdayBefore(w[1], now)
	switch {
	case w[0] == "today":
		return calendar("day", 0, now), 1
	case w[0] == "yesterday":
		return calendar("day", 1, now), 1
	case w[0] == "this" && slices.Contains([]string{"morning", "afternoon", "evening"}, w[1]):
		return calendar("day", 0, now), 2
	case w[0] == "this" && isUnit(w[1]):
		return calendar(w[1], 0, now), 2
	case w[0] == "last" && isUnit(w[1]):
		return calendar(w[1], 1, now), 2
	case w[0] == "last" && isWeekday:
		return weekday, 2
	case isCounted && isUnit(w[1]) && w[2] == "ago":
		return calendar(w[1], count, now), 3
	case w[0] == "the":
		p, length = upToNow(w[1:], now)
		if length == 0 {
			return Period{}, 0
		}
		return p, 1 + length
	}
	return upToNow(w, now)
}

// upToNow reads "past week" or "last 3 days" from at least three words.
func upToNow(w []string, now time.Time) (p Period, length int) {
	count, isCounted := number(w[1])
	switch {
	case w[0] != "last" && w[0] != "past":
		return Period{}, 0
	case isUnit(w[1]):
		return Period{Start: back(now, w[1], 1)}, 2
	case isCounted && isUnit(w[2]):
		return Period{Start: back(now, w[2], count)}, 3
	}
	return Period{}, 0
}

// namedAt reads a date, or the latest weekday or month of some name. A year may follow a month.
func namedAt(words []string, now time.Time) (p Period, length int) {
	if len(words) == 0 {
		return Period{}, 0
	}
	if date, err := time.ParseInLocation(time.DateOnly, words[0], now.Location()); err == nil {
		return calendar("day", 0, date), 1
	}
	if weekday, ok := weekdayBefore(words[0], now.AddDate(0, 0, 1)); ok {
		return weekday, 1
	}
	if len(words) > 1 {
		if month, err := time.ParseInLocation("January 2006", words[0]+" "+words[1], now.Location()); err == nil {
			return calendar("month", 0, month), 2
		}
	}
	if month, err := time.Parse("January", words[0]); err == nil {
		return calendar("month", int(now.Month()-month.Month()+12)%12, now), 1
	}
	return Period{}, 0
}

// weekdayBefore is the latest day of some name before now's.
func weekdayBefore(name string, now time.Time) (Period, bool) {
	for ago := 1; ago <= 7; ago++ {
		if strings.EqualFold(name, now.AddDate(0, 0, -ago).Weekday().String()) {
			return calendar("day", ago, now), true
		}
	}
	return Period{}, false
}

func number(word string) (int, bool) {
	small := []string{"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"}
	switch {
	case word == "a" || word == "an":
		return 1, true
	case word == "few":
		return 5, true
	case slices.Contains(small, word):
		return 1 + slices.Index(small, word), true
	}
	n, err := strconv.ParseUint(word, 10, 10)
	return int(n), err == nil
}

func isUnit(word string) bool {
	return slices.Contains([]string{"hour", "day", "week", "month", "year"}, strings.TrimSuffix(word, "s"))
}

// back goes some units back from an instant.
func back(t time.Time, unit string, count int) time.Time {
	switch strings.TrimSuffix(unit, "s") {
	case "hour":
		return t.Add(-time.Duration(count) * time.Hour)
	case "day":
		return t.AddDate(0, 0, -count)
	case "week":
		return t.AddDate(0, 0, -7*count)
	case "month":
		return t.AddDate(0, -count, 0)
	}
	return t.AddDate(-count, 0, 0)
}

// calendar is the whole hour, day, week, month or year that lies some of them ago. Weeks start on Monday.
func calendar(unit string, ago int, now time.Time) Period {
	year, month, date := now.Date()
	hour := 0
	switch strings.TrimSuffix(unit, "s") {
	case "hour":
		hour = now.Hour()
	case "week":
		date -= (int(now.Weekday()) + 6) % 7
	case "month":
		date = 1
	case "year":
		month, date = time.January, 1
	}
	current := time.Date(year, month, date, hour, 0, 0, 0, now.Location())
	return Period{back(current, unit, ago), back(current, unit, ago-1)}
}
