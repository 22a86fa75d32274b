package team

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"mesh/engine/choice"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// column is a shared field.
type column struct {
	name     string
	zero     any // its value until an event sets it, which also gives its type
	required bool
	valid    func(string) bool // nil for free text and numbers
	most     float64           // the highest number that it may hold
}

const maxTime = 1e14 // in the year 5138

func textColumn(name string) column { return column{name: name, zero: guard.Text{}} }
func flagColumn(name string) column { return column{name: name, zero: false} }
func timeColumn(name string) column { return column{name: name, zero: int64(0), most: maxTime} }
func idColumn(name string) column   { return column{name: name, zero: "", valid: isRowID} }

// listColumn is a text of at most so many lines, none longer than a tag.
func listColumn(name string, most int) column {
	tooLong := func(line string) bool { return utf8.RuneCountInString(line) > guard.MaxTag }
	valid := func(text string) bool {
		lines := strings.Split(text, "\n")
		return len(lines) <= most && !slices.ContainsFunc(lines, tooLong)
	}
	return column{name: name, zero: guard.Text{}, valid: valid}
}

// wordColumn holds one of some words, the first of which is its zero.
func wordColumn(name string, words ...string) column {
	return column{name: name, zero: words[0], valid: func(word string) bool { return slices.Contains(words, word) }}
}

func enumColumn[T choice.Enum[T]](name string, zero T) column {
	words := []string{string(zero)}
	for _, word := range zero.Choices() {
		words = append(words, string(word))
	}
	return wordColumn(name, words...)
}

func required(c column) column {
	c.required = true
	return c
}

func (c column) isText() bool {
	_, isText := c.zero.(guard.Text)
	return isText
}

func (c column) isFlag() bool { return c.zero == false }

// value is what to store for a field. One that is missing or makes no sense gets the zero.
func (c column) value(raw json.RawMessage) (value any, given bool) {
	var decoded any
	if json.Unmarshal(raw, &decoded) != nil {
		return c.zero, false
	}
	switch v := decoded.(type) {
	case string:
		if c.isText() && v != "" && (c.valid == nil || c.valid(v)) {
			return store.Derived(v), true // the guard saw it on its way into the log
		}
		if !c.isText() && c.valid != nil && c.valid(v) {
			return v, true
		}
	case bool:
		if c.isFlag() {
			return v, true
		}
	case float64:
		if c.most == 0 || v < 0 || v > c.most {
			break
		}
		if _, isWhole := c.zero.(int64); isWhole {
			return int64(v), true
		}
		return v, true
	}
	return c.zero, false
}

// accepts reports whether a field holds a value for the column, or empties one that may be empty.
func (c column) accepts(raw json.RawMessage) bool {
	if _, given := c.value(raw); given {
		return true
	}
	return string(raw) == `""` && !c.required && (c.isText() || c.zero == "")
}
