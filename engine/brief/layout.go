package brief

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"

	"mesh/engine/markdown"
)

// section is one part of the brief, with more entries than may fit.
type section struct {
	heading     string
	noun        string // what it lists, for the count of what was left out
	share       int    // how many entries it gets before any section gets more
	longEntries bool   // one entry may take half of the brief
	entries     []entry
	notLoaded   int // how many more entries there are in the store
	shown       int
}

// entry is one item. It is shown in the fullest of its forms that fits, or not at all.
type entry struct {
	forms    []string // longest first
	memoryID string   // if it is a memory
	line     string   // the form that was chosen, as a list item
}

func (s *section) add(forms ...string) { s.entries = append(s.entries, entry{forms: forms}) }

// size counts the section's entries, loaded or not.
func (s *section) size() int { return len(s.entries) + s.notLoaded }

func (s *section) headingLine() string { return "\n## " + s.heading + "\n" }

// layOut fits sections, most urgent first, between a header and a count of what was left out.
func layOut(header string, sections []*section, maxTokens int) string {
	budget := maxTokens * markdown.CharsPerToken
	header = fmt.Sprintf("%.*s", budget, header)
	room := budget - utf8.RuneCountInString(header)
	fill(sections, room, budget)
	if footer(sections) == "" {
		return header + render(sections)
	}

	// Something was left out, so start again with room for the footer. It is longest while nothing is shown.
	for _, s := range sections {
		s.hideAll()
	}
	room -= len(footer(sections))
	if room < 0 {
		return header
	}
	fill(sections, room, budget)
	return header + render(sections) + footer(sections)
}

// fill chooses the entries to show in room characters. Each section gets one entry, then
// its share, then whatever room remains, so that a long backlog cannot push out the facts.
func fill(sections []*section, room, budget int) {
	for _, s := range sections {
		room -= s.showUpTo(1, room, s.fairLength(budget))
	}
	for _, s := range sections {
		room -= s.showUpTo(s.share, room, s.fairLength(budget))
	}
	for _, s := range sections {
		room -= s.showUpTo(len(s.entries), room, budget)
	}
}

// fairLength is the most that one entry may take before every section has had its share.
func (s *section) fairLength(budget int) int {
	const alwaysFair = 320
	if s.longEntries {
		return max(budget/2, alwaysFair)
	}
	return max(budget/4, alwaysFair)
}

// showUpTo shows entries until n of them are shown, and returns the room that it used.
func (s *section) showUpTo(n, room, longest int) (used int) {
	for i := range s.entries {
		if s.shown >= n {
			break
		}
		if s.entries[i].line == "" {
			used += s.show(&s.entries[i], room-used, longest)
		}
	}
	return used
}

// show picks a form for an entry and returns the room that it takes, which is 0 if none fits.
func (s *section) show(e *entry, room, longest int) int {
	for _, form := range e.forms {
		line := "- " + form + "\n"
		cost := utf8.RuneCountInString(line)
		if cost > longest {
			continue
		}
		if s.shown == 0 {
			cost += len(s.headingLine())
		}
		if cost <= room {
			e.line = line
			s.shown++
			return cost
		}
	}
	return 0
}

func (s *section) hideAll() {
	s.shown = 0
	for i := range s.entries {
		s.entries[i].line = ""
	}
}

// render writes out the entries that were chosen, under their headings.
func render(sections []*section) string {
	var out strings.Builder
	for _, s := range sections {
		if s.shown > 0 {
			out.WriteString(s.headingLine())
		}
		for _, e := range s.entries {
			out.WriteString(e.line)
		}
	}
	return out.String()
}

const footerLead = "\nLeft out: "

// footer counts what is not shown. It is empty if everything is.
func footer(sections []*section) string {
	var nouns []string
	leftOut := map[string]int{}
	for _, s := range sections {
		n := s.size() - s.shown
		if n <= 0 {
			continue
		}
		if leftOut[s.noun] == 0 {
			nouns = append(nouns, s.noun)
		}
		leftOut[s.noun] += n
	}
	if len(nouns) == 0 {
		return ""
	}
	var counts []string
	for _, noun := range nouns {
		counts = append(counts, english.Plural(leftOut[noun], noun, ""))
	}
	return footerLead + strings.Join(counts, ", ") + ".\n"
}
