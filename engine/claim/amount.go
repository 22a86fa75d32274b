package claim

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"mesh/engine/lazy"
)

// amount is a number, in the base unit of whatever it measures.
type amount struct {
	value     float64
	unit      string
	writtenIn string // the unit before it was converted
}

// plainNumber is the unit of a count, a port or anything else that has none.
const plainNumber = "number"

// numeral matches a currency sign, digits that may be grouped, and a unit.
var numeral = lazy.Regexp(`^([$€£]?)(\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?)([a-z%]*)$`)

func readAmount(text string) (amount, bool) {
	spelled := []string{"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"}
	if value := slices.Index(spelled, text); value >= 0 {
		return amount{value: float64(value), unit: plainNumber}, true
	}
	if !strings.ContainsFunc(text, unicode.IsDigit) { // which spares most words the pattern
		return amount{}, false
	}
	parts := numeral().FindStringSubmatch(text)
	if parts == nil {
		return amount{}, false
	}
	currency, digits, unit := parts[1], parts[2], parts[3]
	value, err := strconv.ParseFloat(strings.ReplaceAll(digits, ",", ""), 64)
	if err != nil {
		return amount{}, false
	}

	number := amount{value: value, unit: plainNumber}
	switch {
	case currency != "":
		return amount{value: value, unit: currency + unit}, true
	case unit != "":
		return number.in(unit)
	}
	return number, true
}

// in gives a plain number a unit, if the word is one.
func (a amount) in(unit string) (amount, bool) {
	factor, base := baseOf(unit)
	if a.unit != plainNumber || base == "" {
		return amount{}, false
	}
	return amount{value: a.value * factor, unit: base, writtenIn: strings.TrimSuffix(unit, "s")}, true
}

// baseOf says how many of which base unit make a unit.
func baseOf(unit string) (factor float64, base string) {
	const day = 24 * 60 * 60
	if len(unit) > len("ms") {
		unit = strings.TrimSuffix(unit, "s")
	}
	switch unit {
	case "ms", "millisecond":
		return 0.001, "seconds"
	case "s", "sec", "second":
		return 1, "seconds"
	case "min", "minute":
		return 60, "seconds"
	case "h", "hour":
		return 60 * 60, "seconds"
	case "day":
		return day, "seconds"
	case "week":
		return 7 * day, "seconds"
	case "month":
		return 30 * day, "seconds"
	case "year":
		return 365 * day, "seconds"
	case "kb", "kib":
		return 1 << 10, "bytes"
	case "mb", "mib":
		return 1 << 20, "bytes"
	case "gb", "gib":
		return 1 << 30, "bytes"
	case "px", "pixel":
		return 1, "pixels"
	case "%", "percent":
		return 1, "percent"
	}
	return 0, ""
}

func (a amount) String() string { return strconv.FormatFloat(a.value, 'g', -1, 64) + " " + a.unit }

// differsFrom reports whether two amounts of one kind are unequal. Across units it allows
// for rounding, so that 12 months are a year and 1000 MB are a gigabyte.
func (a amount) differsFrom(other amount) bool {
	const rounding = 0.08
	if a.unit != other.unit {
		return false
	}
	if a.writtenIn == other.writtenIn {
		return a.value != other.value
	}
	return math.Abs(a.value-other.value) > rounding*max(a.value, other.value)
}
