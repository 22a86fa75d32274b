package document

import (
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// readMarkdown makes a section of each heading.
// It scans the lines itself, because a full parser's tables would add 0.4 ms to the start of every hook.
func readMarkdown(file *outline.File, text string) bool {
	file.Language = "Markdown"
	lines := linesOf(text)
	frontMatter := takeFrontMatter(lines)
	addSections(file, lines, headings(lines))
	file.Defs[0].Doc = paragraphs(frontMatter, file.Defs[0].Doc)
	return true
}

func linesOf(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }

// addSections gives each heading a section, with the lines up to the next one as its doc.
func addSections(file *outline.File, lines []string, headings []heading) {
	levels := []int{0} // of each Def's heading; the file is above them all
	var open int32     // the innermost section so far
	textStart := 0     // of its text
	for _, h := range headings {
		file.Defs[open].Doc = joinLines(lines[textStart:h.first])
		for levels[open] >= h.level {
			file.Defs[open].EndLine = int32(h.first)
			open = file.Defs[open].Parent
		}

		file.Defs = append(file.Defs, outline.Def{
			Name:    h.title,
			Kind:    outline.Section,
			Parent:  open,
			Line:    int32(h.first + 1),
			EndLine: int32(len(lines)),
		})
		levels = append(levels, h.level)
		open = int32(len(file.Defs) - 1)
		textStart = h.next
	}
	file.Defs[open].Doc = joinLines(lines[textStart:])
}

func joinLines(lines []string) string { return strings.TrimSpace(strings.Join(lines, "\n")) }

// takeFrontMatter blanks the front matter and returns its title and description.
func takeFrontMatter(lines []string) string {
	const mostLines = 200
	mark := strings.TrimSpace(lines[0])
	var separator string
	switch mark {
	case "---": // YAML
		separator = ":"
	case "+++": // TOML
		separator = "="
	default:
		return ""
	}

	// Without an end or without keys, the mark was only a horizontal rule.
	length := slices.IndexFunc(lines[1:], func(line string) bool { return strings.TrimRight(line, " \t") == mark })
	if length < 0 {
		return ""
	}
	end := 1 + length
	hasKey := func(line string) bool { return strings.Contains(line, separator) }
	if !slices.ContainsFunc(lines[1:end], hasKey) {
		return ""
	}

	summary := titleAndDescription(lines[1:min(end, mostLines)], separator)
	clear(lines[:end+1])
	return summary
}

// titleAndDescription reads front matter line by line. A YAML parser would refuse Cursor's "globs: *.ts".
func titleAndDescription(lines []string, separator string) string {
	var values []string
	wanted := false
	for _, line := range lines {
		if wanted && strings.HasPrefix(line, " ") { // the value goes on
			values[len(values)-1] += line
			continue
		}
		key, value, _ := strings.Cut(line, separator)
		key = strings.TrimRight(key, " ")
		wanted = key == "title" || key == "name" || key == "description"
		if wanted {
			values = append(values, strings.TrimLeft(value, " >|-"))
		}
	}
	for i, value := range values {
		values[i] = strings.Trim(oneLine(value), `"'`)
	}
	return paragraphs(values...)
}
