package archive

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mesh/engine/internal/store"
	"mesh/engine/lazy"
	"mesh/engine/task"
)

// firstPartEnd is how taskSplitter ends a field whose other parts are notes.
var firstPartEnd = lazy.Regexp(`\n\(part 1 of ([0-9]+); the rest is in the task's history\)$`)

// wholeTask puts a long task's fields together again, for a format that has no history. An import divides them anew.
func wholeTask(r task.Record) task.Record {
	r.Description = wholeField("Description", r.Description, r.History)
	r.Note = wholeField("Note", r.Note, r.History)
	r.Summary = wholeField("Summary", r.Summary, r.History)
	r.Evidence = store.SplitLines(wholeField("Evidence", strings.Join(r.Evidence, "\n"), r.History))
	return r
}

// wholeField returns the text as it is, unless the history has all its further parts.
func wholeField(field, text string, history []store.Event[task.Fields]) string {
	end := firstPartEnd().FindStringSubmatch(text)
	if end == nil {
		return text
	}
	count, err := strconv.Atoi(end[1])
	if err != nil {
		return text
	}
	parts := []string{strings.TrimSuffix(text, end[0])}
	for number := 2; number <= count; number++ {
		part, found := latestPart(history, partLabel(field, number, count))
		if !found {
			return text
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "\n")
}

func latestPart(history []store.Event[task.Fields], label string) (string, bool) {
	for _, event := range slices.Backward(history) {
		if part, found := strings.CutPrefix(event.Fields.Note, label); found {
			return part, true
		}
	}
	return "", false
}

// partLabel begins a note that holds a part of a field.
func partLabel(field string, number, count int) string {
	return fmt.Sprintf("%s (part %d of %d):\n", field, number, count)
}
