package archive

import (
	"fmt"
	"strings"

	"mesh/engine/internal/store"
	"mesh/engine/task"
)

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
