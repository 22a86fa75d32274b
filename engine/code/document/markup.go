package document

import (
	"slices"
	"strings"
	"unicode/utf8"

	"mesh/engine/code/outline"
)

// readRestructuredText makes a section of each underlined title. Styles of underline rank in the order in which they first appear.
func readRestructuredText(file *outline.File, text string) bool {
	file.Language = "reStructuredText"
	lines := linesOf(text)
	var found []heading
	var styles []string
	for i := 0; i+1 < len(lines); i++ {
		title, underline := strings.TrimSpace(lines[i]), strings.TrimRight(lines[i+1], " \t")
		if title == "" || isAdornment(title) || !isAdornment(underline) {
			continue
		}
		h := heading{title: titleOf(title), first: i, next: i + 2}
		style := underline[:1]
		if i > 0 && strings.TrimRight(lines[i-1], " \t") == underline && (i == 1 || strings.TrimSpace(lines[i-2]) == "") {
			h.first--
			style += " and overline"
		}
		startsBlock := h.first == 0 || strings.TrimSpace(lines[h.first-1]) == "" || len(found) > 0 && found[len(found)-1].next == h.first
		if !startsBlock || len(underline) < min(utf8.RuneCountInString(title), shortestUnderline) {
			continue
		}
		if !slices.Contains(styles, style) {
			styles = append(styles, style)
		}
		h.level = 1 + slices.Index(styles, style)
		found = append(found, h)
	}
	addSections(file, lines, slices.DeleteFunc(found, heading.isUntitled))
	return true
}

// shortestUnderline is the length from which an underline counts even if its title is longer.
const shortestUnderline = 4

// isAdornment reports whether a line is one punctuation mark, repeated.
func isAdornment(line string) bool {
	return len(line) > 1 && strings.ContainsAny(line[:1], "=-`:'\"~^_*+#<>.") && strings.Trim(line, line[:1]) == ""
}

// readASCIIDoc makes a section of each title that begins with equals signs, outside delimited blocks.
func readASCIIDoc(file *outline.File, text string) bool {
	const shortestDelimiter = 4
	file.Language = "AsciiDoc"
	lines := linesOf(text)
	var found []heading
	var block string // the delimiter of the open block
	for i, line := range lines {
		line = strings.TrimRight(line, " \t")
		marks, title, _ := strings.Cut(line, " ")
		switch {
		case block != "":
			if line == block {
				block = ""
			}
		case len(line) >= shortestDelimiter && (isAdornment(line) || strings.Trim(line, "/") == ""):
			block = line
		case marks != "" && strings.Trim(marks, "=") == "" && title != "":
			found = append(found, heading{title: titleOf(title), level: len(marks), first: i, next: i + 1})
		}
	}
	addSections(file, lines, slices.DeleteFunc(found, heading.isUntitled))
	return true
}
