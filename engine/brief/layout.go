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
	heading string
	noun    string // what it lists, for the count of what was left out
	share   int    // how many entries it gets before any section gets more
	unseen  int    // entries that were not even loaded
	roomy   bool   // one entry may take half of the whole
	entries []entry
	shown   int
}

// entry is one item. It is shown in the fullest of its forms that fits, or not at all.
type entry struct {
	forms []string
	line  string
}

func (s *section) add(forms ...string) { s.entries = append(s.entries, entry{forms: forms}) }

// layOut fits sections, most urgent first, between a header and a count of what was left out.
// Each gets one entry, then its share, then what room remains: a long backlog cannot push out the facts.
func layOut(header string, sections []*section, maxTokens int) string {
	budget := maxTokens * markdown.CharsPerToken
	header = fmt.Sprintf("%.*s", budget, header)
	room := budget - utf8.RuneCountInString(header)
	if whole := fill(sections, room, budget); footer(sections) == "" {
		return header + whole
	}
	for _, s := range sections {
		s.shown = 0
		for i := range s.entries {
			s.entries[i].line = ""
		}
	}
	longestFooter := len(footer(sections))
	if longestFooter > room {
		return header
	}
	return header + fill(sections, room-longestFooter, budget) + footer(sections)
}

func fill(sections []*section, room, budget int) string {
	for round := range 3 {
		for _, s := range sections {
			// Until the last round, no one entry may take much of the whole.
			limit, longest := [...]int{1, s.share, len(s.entries)}[round], max(budget/4, 320)
			if round == 2 {
				longest = budget
			} else if s.roomy {
				longest = max(longest, budget/2)
			}
			for i := 0; i < len(s.entries) && s.shown < limit; i++ {
				room -= s.show(&s.entries[i], room, longest)
			}
		}
	}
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

func (s *section) headingLine() string { return "\n## " + s.heading + "\n" }

// show picks a form for an entry and returns the room that it takes.
func (s *section) show(e *entry, room, longest int) int {
	if e.line != "" {
		return 0
	}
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

func footer(sections []*section) string {
	var nouns []string
	left := map[string]int{}
	for _, s := range sections {
		if n := s.unseen + len(s.entries) - s.shown; n > 0 {
			if left[s.noun] == 0 {
				nouns = append(nouns, s.noun)
			}
			left[s.noun] += n
		}
	}
	if len(nouns) == 0 {
		return ""
	}
	for i, noun := range nouns {
		nouns[i] = english.Plural(left[noun], noun, "")
	}
	return "\nLeft out: " + strings.Join(nouns, ", ") + ".\n"
}
