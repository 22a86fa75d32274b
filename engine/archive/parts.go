package archive

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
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
