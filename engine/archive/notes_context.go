package archive

import (
	"slices"
	"strings"
	"unicode"

	"mesh/engine/guard"
	"mesh/engine/lazy"
	"mesh/engine/markdown"
)

// section is the part of a note under one heading. The root is the whole note.
type section struct {
	parent  *section
	level   int
	line    int
	title   string
	status  string // set for a decision that is not in force
	isEmpty bool
}

// heading is the nearest heading, if there is one.
func (s *section) heading() string {
	if s.parent == nil {
		return ""
	}
	return s.title
}

// path is the headings down to this one, each with its status.
func (s *section) path() []string {
	var titles []string
	for ; s != nil; s = s.parent {
		title := plainLabel(s.title)
		if s.status != "" {
			title = joined(" ", title, "(status: "+s.status+")")
		}
		titles = append(titles, title)
	}
	slices.Reverse(titles)
	return titles
}

// noteStatus keeps a status which says that what the section describes does not hold.
func (s *section) noteStatus(status string) {
	if markdown.IsOutOfForce(status) {
		s.status = plainLabel(strings.Trim(status, "*_| "))
	}
}

func hasStatus(line string) bool {
	_, found := markdown.Status(line)
	return found
}

// readStatus looks for a decision's status, which may come before or after the text that it governs.
func (s *section) readStatus(text string) {
	if s.parent != nil && lettersOf(s.title) == "status" {
		s.parent.noteStatus(text)
		return
	}
	prose, _, _ := strings.Cut(text, "```")
	if status, found := markdown.Status(prose); found {
		s.noteStatus(status)
	}
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Headings made only of these words say where text is kept, and nothing about the text.
const (
	fillerWords = "my our the and project notes note memory memories facts misc miscellaneous general overview " +
		"introduction index readme docs claude agents md"
	taskFillerWords = fillerWords + " todo todos to do task tasks list checklist backlog open done in progress"
)

func saysNothing(heading string) bool { return hasOnlyWords(heading, fillerWords) }

// saysNothingOfATask also passes over the headings that a task moves between as it is done.
func saysNothingOfATask(heading string) bool { return hasOnlyWords(heading, taskFillerWords) }

func hasOnlyWords(text, list string) bool {
	// A symbol, such as a cross, may be all that a heading says.
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.So, r) }) {
		return false
	}
	return !slices.ContainsFunc(wordsOf(text), func(word string) bool { return !isOneOf(word, list) })
}

// maxHeading is the most characters of a heading, a lead-in or a parent item that are repeated for what is under it.
const maxHeading = 300

// plainLabel is a heading without its bold marks and its colon.
func plainLabel(text string) string {
	if len(text) > maxHeading {
		text = guard.Quoted(text, maxHeading) // which does not cut a secret in two
	}
	text = strings.TrimRight(guard.OneLine(text), ":： ")
	if inner, isBold := markdown.BoldLine(text); isBold {
		text = inner
	}
	return markStruckOut(strings.TrimRight(text, ":： "))
}

// joinContext writes headings as "Deploys > Never do this".
func joinContext(headings []string, isFiller func(string) bool) string {
	var kept []string
	for _, heading := range headings {
		if !isFiller(heading) {
			kept = append(kept, heading)
		}
	}
	return strings.Join(slices.CompactFunc(kept, strings.EqualFold), " > ")
}

func joinWithContext(context, text string) string {
	if context == "" {
		return text
	}
	for _, blockStart := range []string{"|", "```", "~~~", ">"} {
		if strings.HasPrefix(text, blockStart) {
			return context + ":\n" + text
		}
	}
	return context + ": " + text
}

// codeOrStruckOut matches code too, so that tildes within it are passed over.
var codeOrStruckOut = lazy.Regexp("(?s)```.*?```|~~~.*?~~~|`[^`\n]*`|~~[^~\\s].*?~~|<(?:del|s|strike)>[^<]*</(?:del|s|strike)>")

func replaceStruckOut(text string, replace func(string) string) string {
	if !strings.Contains(text, "~~") && !strings.Contains(text, "</") {
		return text
	}
	return codeOrStruckOut().ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '`' || strings.HasPrefix(match, "~~~") {
			return match
		}
		return replace(match)
	})
}

// markStruckOut says in words what a reader of plain text could miss.
func markStruckOut(text string) string {
	return replaceStruckOut(text, func(struck string) string { return struck + " (struck out)" })
}

// isStruckOut reports whether every word of a text is.
func isStruckOut(text string) bool {
	rest := replaceStruckOut(text, func(string) string { return "" })
	return rest != text && len(wordsOf(rest)) == 0
}
