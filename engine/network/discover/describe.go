package discover

import (
	"slices"
	"strings"
)

// describe is the first paragraph of a rules file that says something about the project.
func describe(dir, name string) string {
	const searched = 64 << 10
	data, _ := readInside(dir, name) // a description is a nicety
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data[:min(len(data), searched)]))
	if rest, ok := strings.CutPrefix(text, "---\n"); ok {
		_, text, _ = strings.Cut(rest, "\n---")
	}
	for _, span := range [][2]string{{"<!-- mesh:begin", "<!-- mesh:end -->"}, {"<!--", "-->"}, {"```", "```"}} {
		text = without(text, span[0], span[1])
	}
	var paragraph []string
	for line := range strings.Lines(text + "\n\n") {
		switch line = strings.TrimSpace(line); {
		case line != "" && strings.Trim(line, "=-") == "": // it underlines a heading
			paragraph = nil
		case isProse(line):
			paragraph = append(paragraph, strings.TrimLeft(line, "> "))
		case len(paragraph) > 0 && !isPreamble(paragraph[0]):
			return strings.Join(paragraph, " ")
		default:
			paragraph = nil
		}
	}
	return ""
}

func without(text, opening, closing string) string {
	var kept []string
	for text != "" {
		before, inside, _ := strings.Cut(text, opening)
		_, text, _ = strings.Cut(inside, closing)
		kept = append(kept, before)
	}
	return strings.Join(kept, "")
}

// isProse rules out headings, imports, HTML, tables, badges and lists.
func isProse(line string) bool {
	return line != "" && !slices.ContainsFunc([]string{"#", "@", "<", "|", "![", "[![", "- ", "* ", "1. "}, func(mark string) bool { return strings.HasPrefix(line, mark) })
}

// isPreamble knows the sentences that Claude Code begins a CLAUDE.md with, and Mesh an AGENTS.md.
func isPreamble(line string) bool {
	return strings.HasPrefix(line, "This file provides guidance to") || strings.HasPrefix(line, "Also read and follow @")
}
