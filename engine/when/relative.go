package when

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// relativeAt reads a time that is counted from now. "Last week" is the calendar's, and "the last week" the seven days up to now.
func relativeAt(words []string, now time.Time) (p Period, length int) {
	w := padded(words)
	switch {
	case w[0] == "today" || w[0] == "tonight":
		return calendar("day", 0, now), 1
	case w[0] == "yesterday" && isPartOfDay(w[1]):
		return calendar("day", 1, now), 2
	case w[0] == "yesterday":
		return calendar("day", 1, now), 1
	case slices.Equal(w[:4], []string{"the", "day", "before", "yesterday"}):
		return calendar("day", 2, now), 4
	case w[0] == "the" && (w[1] == "last" || w[1] == "past"):
		p, length = upToNow(w[2:], now)
		return p, taken(2, length)
	case w[0] == "past":
		p, length = upToNow(w[1:], now)
		return p, taken(1, length)
	case w[0] == "this":
		p, length = thisAt(w[1:], now)
		return p, taken(1, length)
	case w[0] == "last":
		p, length = lastAt(w[1:], now)
		return p, taken(1, length)
	}
	return agoAt(w, now)
}

// taken is the length of a phrase that has some words before its rest, or 0 if the rest could not be read.
func taken(before, rest int) int {
	if rest == 0 {
		return 0
	}
	return before + rest
}

func isPartOfDay(word string) bool { return isOneOf(word, "morning afternoon evening") }

// thisAt reads what follows "this".
func thisAt(w []string, now time.Time) (p Period, length int) {
	switch {
	case isPartOfDay(w[0]):
		return calendar("day", 0, now), 1
	case w[0] == "weekend":
		return weekendBefore(now.AddDate(0, 0, 2)), 1
	case isUnit(w[0]):
		return calendar(w[0], 0, now), 1
	case w[0] == "may": // nearly always the verb
		return Period{}, 0
	}
	return latestNamed(w[0], now)
}

// lastAt reads what follows "last".
func lastAt(w []string, now time.Time) (p Period, length int) {
	_, isMonth := monthNamed(w[0])
	switch {
	case w[0] == "night":
		midnight := calendar("day", 0, now).Start
		return Period{midnight.Add(-6 * time.Hour), midnight.Add(6 * time.Hour)}, 1
	case w[0] == "weekend":
		return weekendBefore(now), 1
	case isUnit(w[0]) && !isShortUnit(w[0]):
		return calendar(w[0], 1, now), 1
	case isMonth:
		return latestNamed(w[0], calendar("month", 1, now).Start)
	}
	if p, length = latestNamed(w[0], now.AddDate(0, 0, -1)); length > 0 {
		return p, length
	}
	if w[0] == "minute" { // as in "a last minute change"
		return Period{}, 0
	}
	return upToNow(w, now)
}

// weekendBefore is the Saturday and Sunday before now's week.
func weekendBefore(now time.Time) Period {
	monday := calendar("week", 0, now).Start
	return Period{monday.AddDate(0, 0, -2), monday}
}

// upToNow reads what follows "the past": "week", "3 days" or "24h".
func upToNow(w []string, now time.Time) (p Period, length int) {
	if isUnit(w[0]) {
		return Period{Start: back(now, w[0], 1)}, 1
	}
	if span, ok := parseSpan(w[0]); ok {
		return Period{Start: now.Add(-span)}, 1
	}
	a, length := amountAt(w)
	if length == 0 {
		return Period{}, 0
	}
	return Period{Start: back(now, a.unit, a.count)}, length
}

// agoAt reads "3 days ago". People round what they say, so it is the whole of that day, and a wider time for what is vaguer.
func agoAt(w []string, now time.Time) (p Period, length int) {
	a, length := amountAt(w)
	switch {
	case length == 0 || w[length] != "ago":
		return Period{}, 0
	case isShortUnit(a.unit):
		p = Period{back(now, a.unit, 2*a.count), now}
	case a.isVague:
		p = Period{calendar(a.unit, a.count, now).Start, calendar(a.unit, 1, now).End}
	default:
		p = calendar(a.unit, a.count, now)
	}
	return p, length + 1
}

// amount is a length of time. A vague one, such as "a few days", has the most that it may mean.
type amount struct {
	count   int
	unit    string
	isVague bool
}

// amountAt reads "3 days", "a week" or "a couple of months", from at least four words.
func amountAt(w []string) (a amount, length int) {
	vague := map[string]int{"couple": 3, "few": 6, "several": 9}
	if w[0] == "a" && vague[w[1]] > 0 {
		length++
	}
	if count := vague[w[length]]; count > 0 {
		a = amount{count: count, isVague: true}
	} else if count, ok := number(w[length]); ok {
		a = amount{count: count}
	} else {
		return amount{}, 0
	}
	length++
	if a.isVague && w[length] == "of" {
		length++
	}
	if !isUnit(w[length]) {
		return amount{}, 0
	}
	a.unit = w[length]
	return a, length + 1
}

func number(word string) (int, bool) {
	if word == "a" || word == "an" {
		return 1, true
	}
	small := strings.Fields("one two three four five six seven eight nine ten eleven twelve")
	if i := slices.Index(small, word); i >= 0 {
		return i + 1, true
	}
	n, err := strconv.ParseUint(word, 10, 10)
	return int(n), err == nil
}
