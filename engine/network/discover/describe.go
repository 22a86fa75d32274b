package discover

import (
	"strings"
)

// describe is the first paragraph of a rules file that says something about the project.
func describe(dir, name string) string {
	const maxSearched = 64 << 10
	data, _ := readInside(dir, name) // a description is optional
	text := withoutMarkup(string(data[:min(len(data), maxSearched)]))

	var paragraph []string
	for line := range strings.Lines(text + "\n\n") {
		line = strings.TrimSpace(line)
		switch {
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

// withoutMarkup removes the front matter, Mesh's own block, comments and code blocks.
func withoutMarkup(text string) string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	if rest, ok := strings.CutPrefix(text, "---\n"); ok {
		_, text, _ = strings.Cut(rest, "\n---")
	}
	text = withoutSpans(text, "<!-- mesh:begin", "<!-- mesh:end -->")
	text = withoutSpans(text, "<!--", "-->")
	return withoutSpans(text, "```", "```")
}

func withoutSpans(text, opening, closing string) string {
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
	for _, prefix := range []string{"#", "@", "<", "|", "![", "[![", "- ", "* ", "1. "} {
		if strings.HasPrefix(line, prefix) {
			return false
		}
	}
	return line != ""
}

// isPreamble knows the sentences that Claude Code begins a CLAUDE.md with, and Mesh an AGENTS.md.
func isPreamble(line string) bool {
	return strings.HasPrefix(line, "This file provides guidance to") || strings.HasPrefix(line, "Also read and follow @")
}
