package when

import (
	"strconv"
	"strings"
	"time"
)

// namedAt reads a date, a weekday, a month or a year. Where it is not said which, it is the latest that has begun.
func namedAt(words []string, now time.Time) (p Period, length int) {
	w := padded(words)
	if p, ok := dateInDigits(w[0], now.Location()); ok {
		return p, 1
	}
	if p, length = dateInWords(w, now); length > 0 {
		return p, length
	}
	if year, ok := yearIn(w[0]); ok && year <= now.Year() {
		return calendar("year", now.Year()-year, now), 1
	}
	return latestNamed(w[0], now)
}

// dateInDigits leaves out 01/02/2027, which is in January for some and in February for others.
func dateInDigits(word string, zone *time.Location) (Period, bool) {
	for _, layout := range []string{"2006-1-2", "2006/1/2", "2.1.2006"} {
		if t, err := time.ParseInLocation(layout, word, zone); err == nil {
			return calendar("day", 0, t), true
		}
	}
	if t, err := time.ParseInLocation("2006-01", word, zone); err == nil {
		return calendar("month", 0, t), true
	}
	return Period{}, false
}

// dateInWords reads "March 5", "the 5th of March" or "March", each with or without a year.
func dateInWords(w []string, now time.Time) (p Period, length int) {
	month, date, length := monthAndDayAt(w)
	if length == 0 {
		return Period{}, 0
	}
	year, hasYear := yearIn(w[length])
	if hasYear {
		length++
	} else {
		year = now.Year()
		if month > now.Month() || month == now.Month() && date > now.Day() {
			year--
		}
	}

	start := time.Date(year, month, max(date, 1), 0, 0, 0, 0, now.Location())
	switch {
	case start.Month() != month: // it has no such day
		return Period{}, 0
	case date == 0:
		return calendar("month", 0, start), length
	}
	return calendar("day", 0, start), length
}

// monthAndDayAt gives the date 0 for a month alone.
func monthAndDayAt(w []string) (month time.Month, date, length int) {
	if month, ok := monthNamed(w[0]); ok {
		if date, ok := dayIn(w[1]); ok {
			return month, date, 2
		}
		return month, 0, 1
	}

	if w[0] == "the" {
		length++
	}
	date, isDay := dayIn(w[length])
	length++
	if w[length] == "of" {
		length++
	}
	month, isMonth := monthNamed(w[length])
	if !isDay || !isMonth {
		return 0, 0, 0
	}
	return month, date, length + 1
}

// latestNamed is the latest weekday or month of some name, which may be now's.
func latestNamed(name string, now time.Time) (p Period, length int) {
	if month, ok := monthNamed(name); ok {
		return calendar("month", int(now.Month()-month+12)%12, now), 1
	}
	for ago := range 7 {
		if strings.EqualFold(name, now.AddDate(0, 0, -ago).Weekday().String()) {
			return calendar("day", ago, now), 1
		}
	}
	return Period{}, 0
}

func monthNamed(word string) (time.Month, bool) {
	if word == "sept" {
		return time.September, true
	}
	for _, layout := range []string{"January", "Jan"} {
		if t, err := time.Parse(layout, word); err == nil {
			return t.Month(), true
		}
	}
	return 0, false
}

// dayIn reads "5" or "5th".
func dayIn(word string) (int, bool) {
	digits := strings.TrimRight(word, "stndrh")
	ending := word[len(digits):]
	date, err := strconv.ParseUint(digits, 10, 8)
	return int(date), err == nil && date >= 1 && date <= 31 && (ending == "" || isOneOf(ending, "st nd rd th"))
}

func yearIn(word string) (int, bool) {
	const earliest, latest = 1970, 2999
	year, err := strconv.Atoi(word)
	return year, err == nil && year >= earliest && year <= latest
}
