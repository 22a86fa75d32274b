package brief

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"mesh/engine/markdown"
)

// problems names the most pressing problem, and counts the others.
func problems(all []string) *section {
	s := &section{heading: "Needs attention", noun: "notice", share: 1}
	if len(all) == 0 {
		return s
	}
	line := markdown.Inline(all[0])
	if more := len(all) - 1; more > 0 {
		line += fmt.Sprintf(" (%d more: `mesh status`)", more)
	}
	s.add(line, "Mesh has a problem: run `mesh status`")
	return s
}

func teamNotice(notice string) *section {
	s := &section{heading: "Team", noun: "notice", share: 1}
	if notice != "" {
		s.add(notice, "The team's memory is missing or out of date: run `mesh team status`")
	}
	return s
}

// toSettle counts what is waiting for someone's decision.
func toSettle(total totals, unshared int) *section {
	s := &section{heading: "To settle", noun: "notice", share: 2}
	if total.conflicts > 0 {
		s.add(english.Plural(total.conflicts, "open conflict", "") + ": see mesh_contradictions")
	}
	if total.quarantined > 0 {
		s.add(fmt.Sprintf("%d waiting for a person's approval: `mesh review`", total.quarantined))
	}
	if unshared > 0 {
		s.add(fmt.Sprintf("%d not shared with the team until a person agrees: `mesh team review`", unshared))
	}
	return s
}

func codeNotes(notes string) *section {
	s := &section{heading: "Code", noun: "code note", share: 1}
	for line := range strings.Lines(notes) {
		s.add(markdown.Inline(line))
	}
	return s
}
