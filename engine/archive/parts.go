package archive

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
)

const (
	// maxLabel is the most characters that are repeated at the start of each part, to say what it is a part of.
	maxLabel = 2000
	// partSize leaves room for the label and the part's number.
	partSize = guard.MaxText - maxLabel - 100
	// shortTitle is how much of a text stands for the whole.
	shortTitle = 200
)

// splitter divides one record's long texts. A secret or an order in any part withholds all of them.
type splitter struct{ privacy store.Privacy }

// redact passes a text through the guard whole, since a secret that is cut in two would not be recognised.
func (s *splitter) redact(text string) string {
	whole := guard.Bounded(text, math.MaxInt)
	s.privacy.LocalOnly = s.privacy.LocalOnly || len(whole.Secrets()) > 0
	s.privacy.Quarantined = s.privacy.Quarantined || whole.GivesOrders()
	return whole.String()
}

func fits(text string) bool { return utf8.RuneCountInString(text) <= guard.MaxText }

// split divides a text at the ends of paragraphs, or else of lines, sentences or words.
func split(text string) []string {
	var parts []string
	for text != "" {
		part := firstChars(text, partSize)
		if len(part) < len(text) {
			part = untilLastBreak(part)
		}
		text = text[len(part):]
		if strings.TrimSpace(part) != "" {
			parts = append(parts, strings.Trim(part, "\n"))
		}
	}
	return parts
}

func firstChars(text string, count int) string {
	for i := range text {
		if count == 0 {
			return text[:i]
		}
		count--
	}
	return text
}

func untilLastBreak(text string) string {
	for _, separator := range []string{"\n\n", "\n", ". ", " "} {
		if i := strings.LastIndex(text, separator); i > len(text)/2 {
			return text[:i+len(separator)]
		}
	}
	return text
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return guard.Abridged(line, shortTitle)
}

// fitTags returns the tags that can be stored as such, and the others as a text.
func (s *splitter) fitTags(tags []string) (kept []string, others string) {
	var rest []string
	for _, tag := range tags {
		if _, err := guard.Tags([]string{tag}); err != nil || len(kept) == guard.MaxTags {
			rest = append(rest, tag)
		} else {
			kept = append(kept, tag)
		}
	}
	return kept, s.redact(strings.Join(rest, ", "))
}

// fitList returns as many items as one field holds, and the others as a text.
func (s *splitter) fitList(items []string) (kept []string, others string) {
	text := s.redact(strings.Join(items, "\n"))
	if fits(text) {
		return store.SplitLines(text), ""
	}
	end := strings.LastIndexByte(firstChars(text, partSize), '\n') + 1
	return store.SplitLines(text[:end]), text[end:]
}

// memoryInParts turns a record into as many as it takes to keep all of it. Each part after the first
// begins with the context, or else with the start of the text, so that it can be understood alone.
func memoryInParts(r memory.Record, context string) []memory.Record {
	s := splitter{privacy: r.Privacy}
	var otherTags, otherFiles string
	r.Tags, otherTags = s.fitTags(r.Tags)
	r.Files, otherFiles = s.fitList(r.Files)
	r.Content = joined("\n", s.redact(r.Content), labelled("Tags", otherTags), labelled("Files", otherFiles))
	r.Privacy = s.privacy
	if fits(r.Content) {
		return []memory.Record{r}
	}

	label := firstLine(r.Content)
	if context != "" {
		label = guard.Quoted(context, maxLabel)
	}
	texts := split(r.Content)
	parts := make([]memory.Record, len(texts))
	for i, text := range texts {
		part := r
		part.Content = fmt.Sprintf("(part %d of %d) %s", i+1, len(texts), text)
		if i > 0 {
			part.Content = fmt.Sprintf("(part %d of %d) %s\n%s", i+1, len(texts), label, text)
			part.History = nil
		}
		if i > 0 && r.ID != "" {
			part.ID = fmt.Sprintf("%s part %d", r.ID, i+1)
		}
		parts[i] = part
	}
	return parts
}

// taskSplitter moves what a task's fields cannot hold into notes in its history.
type taskSplitter struct {
	splitter
	notes     []string
	shortened map[[2]string]string // by field and text, which the history may repeat
}

// note adds a text to the notes, from one of its parts on.
func (s *taskSplitter) note(field string, parts []string, from int) {
	for i := from; i < len(parts); i++ {
		s.notes = append(s.notes, partLabel(field, i+1, len(parts))+parts[i])
	}
}

// fit returns what a field keeps of a text.
func (s *taskSplitter) fit(field, text string) string {
	key := [2]string{field, text}
	if short, seen := s.shortened[key]; seen {
		return short
	}
	text = s.redact(text)
	if fits(text) {
		return text
	}
	parts := split(text)
	if field == "Title" {
		s.note(field, parts, 0)
		s.shortened[key] = firstLine(text)
	} else {
		s.note(field, parts, 1)
		s.shortened[key] = fmt.Sprintf("%s\n(part 1 of %d; the rest is in the task's history)", parts[0], len(parts))
	}
	return s.shortened[key]
}

// takeNotes returns the notes so far as events.
func (s *taskSplitter) takeNotes(author string, at store.Time) []store.Event[task.Fields] {
	var events []store.Event[task.Fields]
	for _, note := range s.notes {
		events = append(events, store.Event[task.Fields]{Author: author, At: at, Fields: task.Fields{Note: note}})
	}
	s.notes = nil
	return events
}

// taskInParts makes a record fit. It stays one task.
func taskInParts(r task.Record) task.Record {
	s := taskSplitter{splitter: splitter{privacy: r.Privacy}, shortened: map[[2]string]string{}}
	if r.ID == "" && !fits(r.Title) {
		r.ID = "title:" + s.redact(r.Title) // two long titles may begin alike
	}

	var history []store.Event[task.Fields]
	for _, event := range r.History {
		f := &event.Fields
		f.Title = s.fit("Title", f.Title)
		f.Description = s.fit("Description", f.Description)
		f.Note = s.fit("Note", f.Note)
		f.Summary = s.fit("Summary", f.Summary)
		f.Evidence = s.fit("Evidence", f.Evidence)
		history = append(history, event)
		history = append(history, s.takeNotes(event.Author, event.At)...)
	}

	r.Title = s.fit("Title", r.Title)
	r.Description = s.fit("Description", r.Description)
	r.Note = s.fit("Note", r.Note)
	r.Summary = s.fit("Summary", r.Summary)
	r.Evidence = store.SplitLines(s.fit("Evidence", strings.Join(r.Evidence, "\n")))
	var otherTags string
	r.Tags, otherTags = s.fitTags(r.Tags)
	s.note("Tags", split(otherTags), 0)

	history = append(history, s.takeNotes(r.CreatedBy, 0)...)
	r.History = history
	r.Privacy = s.privacy
	return r
}
