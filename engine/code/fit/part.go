package fit

import (
	"strings"
	"unicode"
)

// Weight is how many items a part gains in each round, while there is room.
type Weight int

const (
	Aside   Weight = 1 // context that the caller did not ask for
	Useful  Weight = 2
	Chief   Weight = 4  // what the caller asked for
	Outline Weight = 16 // short items that are worth most when none is missing
)

// Part is a list or text in a reply, of which the start is worth most.
type Part struct {
	Name   string // as the reply's reader knows it
	Size   int    // in items
	Weight Weight
	Least  int         // how many items stay, whatever the budget
	Keep   func(n int) // shows the first n items. It is called many times, and a later call may restore what an earlier one took
}

// AtLeast keeps some items whatever the budget.
func (p Part) AtLeast(n int) Part {
	p.Least = n
	return p
}

// List is the part for a list whose total is elsewhere, or not needed.
func List[T any](name string, items *[]T, weight Weight) Part {
	all := *items
	return Part{Name: name, Size: len(all), Weight: weight, Keep: func(n int) { *items = all[:n] }}
}

// CountedList is the part for a list that has a count of the items that it leaves out.
func CountedList[T any](name string, items *[]T, more *int, weight Weight) Part {
	all := *items
	total := len(all) + *more
	return Part{Name: name, Size: len(all), Weight: weight, Keep: func(n int) {
		*items = all[:n]
		*more = total - n
	}}
}

// Details is the part for one field of a list's items, which the later items can do without.
func Details[T, Field any](name string, items []T, fieldOf func(*T) *Field, weight Weight) Part {
	var fields []*Field
	var values []Field
	for i := range items {
		if field := fieldOf(&items[i]); field != nil {
			fields = append(fields, field)
			values = append(values, *field)
		}
	}
	return Part{Name: name, Size: len(fields), Weight: weight, Keep: func(n int) {
		var none Field
		for i, field := range fields {
			*field = none
			if i < n {
				*field = values[i]
			}
		}
	}}
}

// Text is the part for prose. Its items are about a sentence long, and the first one stays. A text that is cut ends in "…".
func Text(name string, text *string, weight Weight) Part {
	const itemLength = 200
	whole := *text
	characters := []rune(whole)
	size := (len(characters) + itemLength - 1) / itemLength
	return Part{Name: name, Size: size, Weight: weight, Least: 1, Keep: func(n int) {
		*text = whole
		if n < size {
			*text = withoutLastWord(string(characters[:n*itemLength])) + "…"
		}
	}}
}

// withoutLastWord drops what may be half a word or number, unless the text is of a script that has few spaces.
func withoutLastWord(text string) string {
	if space := strings.LastIndexFunc(text, unicode.IsSpace); space > len(text)/2 {
		return text[:space]
	}
	return text
}
