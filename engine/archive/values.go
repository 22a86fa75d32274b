package archive

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"mesh/engine/choice"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
)

// The types here take a value however a tool, a table or a spreadsheet spells it.

// word is a string or a number.
type word string

func (w *word) UnmarshalJSON(raw []byte) error {
	if raw[0] == '"' || string(raw) == "null" {
		return json.Unmarshal(raw, (*string)(w))
	}
	*w = word(raw)
	return nil
}

// unmarshalWith reads any JSON value as text, and sets into to what parse makes of it.
func unmarshalWith[T any](raw []byte, into *T, parse func(string) (T, error)) error {
	var w word
	if err := w.UnmarshalJSON(raw); err != nil {
		return err
	}
	value, err := parse(strings.TrimSpace(string(w)))
	if err != nil {
		return err
	}
	*into = value
	return nil
}

// flag is a yes or a no.
type flag bool

func (f *flag) UnmarshalJSON(raw []byte) error { return unmarshalWith(raw, (*bool)(f), parseFlag) }

func parseFlag(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "", "0", "false", "no", "n", "f", "off", "null":
		return false, nil
	case "1", "true", "yes", "y", "t", "on", "x":
		return true, nil
	}
	return false, fmt.Errorf("%.40q is neither true nor false", text)
}

// parseNumber takes a decimal comma, unless it might mark thousands.
func parseNumber(text string) (float64, error) {
	spelled := text
	if whole, rest, found := strings.Cut(text, ","); found && (whole == "0" || len(rest) != 3) {
		spelled = whole + "." + rest
	}
	number, err := strconv.ParseFloat(spelled, 64)
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a plain number: write it like 0.8 or 1200", text)
	}
	return number, nil
}

// instant is a time.
type instant store.Time

func (i *instant) UnmarshalJSON(raw []byte) error {
	return unmarshalWith(raw, (*store.Time)(i), parseTime)
}

// parseTime reads ISO 8601, in UTC unless it says otherwise, Unix seconds, or a spreadsheet's date that has one meaning.
func parseTime(text string) (store.Time, error) {
	if text == "" {
		return 0, nil
	}
	layouts := []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04", time.DateOnly}
	for _, layout := range layouts {
		if at, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return store.At(at), nil
		}
	}
	if readings := spreadsheetTimes(text); len(readings) == 1 {
		return readings[0], nil
	}
	const earliest, latest = 1e8, 1e11 // which rules out a spreadsheet's day numbers
	seconds, err := strconv.ParseFloat(text, 64)
	isPlausible := seconds == 0 || (seconds > earliest && seconds < latest)
	if err == nil && isPlausible {
		return store.Time(seconds * 1000), nil
	}
	return 0, fmt.Errorf("%.40q is not a time: write it like 2026-03-31 or 2026-03-31T14:05:00Z", text)
}

// spreadsheetTimes gives each time that a text may mean: one for 14/03/2026, and two for 01/02/2026.
func spreadsheetTimes(text string) []store.Time {
	var readings []store.Time
	dates := []string{"2006/1/2", "2.1.2006", "2/1/2006", "1/2/2006", "2 Jan 2006", "2-Jan-2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006"}
	for _, date := range dates {
		for _, clock := range []string{"", " 15:04", " 15:04:05", " 3:04 PM", " 3:04:05 PM"} {
			at, err := time.Parse(date+clock, text)
			if err == nil && !slices.Contains(readings, store.At(at)) {
				readings = append(readings, store.At(at))
			}
		}
	}
	return readings
}

// list is a JSON list, or a text with commas.
type list []string

func (l *list) UnmarshalJSON(raw []byte) error {
	return unmarshalWith(raw, (*[]string)(l), func(text string) ([]string, error) { return parseList(text), nil })
}

// parseList reads a JSON list, or items between commas.
func parseList(text string) (items []string) {
	if strings.HasPrefix(text, "[") && json.Unmarshal([]byte(text), &items) == nil {
		return items
	}
	items = nil
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\n' }) {
		items = append(items, strings.TrimSpace(item))
	}
	return items
}

// typeOf finds the nearest of Mesh's types to another tool's category.
func typeOf(category string) memory.Type {
	switch category {
	case "architecture", "technical_decision":
		return memory.Decision
	case "bug", "bug_fix", "pitfall", "lesson", "lesson_learned":
		return memory.Error
	case "pattern", "technical_pattern", "best_practice", "workflow", "operational":
		return memory.Process
	case "user", "feedback":
		return memory.Preference
	case "todo", "task-state", "project":
		return memory.Context
	}
	kind := memory.Type(category)
	if err := choice.Pick("type", &kind, memory.Fact); err != nil {
		return memory.Fact
	}
	return kind
}

// joined puts the parts that are not blank together.
func joined(separator string, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if trimmed := strings.TrimSpace(part); trimmed != "" {
			kept = append(kept, trimmed)
		}
	}
	return strings.Join(kept, separator)
}

// labelled is "label: text", or "" for a blank text.
func labelled(label, text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return label + ": " + text
}
