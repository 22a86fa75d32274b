package guard

import (
	"strings"

	"mesh/engine/lazy"
)

// textRows splits each line of s into cells, and leaves out lines such as |---|---|.
func textRows(s, separator string) [][]cell {
	if !strings.Contains(s, separator) {
		return nil
	}
	s = strings.ReplaceAll(s, `\|`, `\!`) // an escaped bar separates nothing; only positions are reported
	var rows [][]cell
	start := 0
	for line := range strings.Lines(s) {
		isRuler := containsAny(line, "-", "─", "=") && strings.Trim(line, "-=+|:─┼├┤ \n") == ""
		if !isRuler {
			rows = append(rows, splitRow(line, start, separator))
		}
		start += len(line)
	}
	return rows
}

// splitRow splits the line at position start into cells. An indent or a border makes no cell.
func splitRow(line string, start int, separator string) []cell {
	inner := strings.TrimLeft(line, " \t")
	if separator == "|" && strings.HasPrefix(inner, "|| ") { // Jira's header
		separator = "||"
	}
	hasBorders := strings.ContainsAny(separator, "|│")
	if hasBorders {
		inner = strings.TrimPrefix(inner, separator)
	}
	start += len(line) - len(inner)
	inner = strings.TrimRight(inner, " \n")
	if hasBorders {
		inner = strings.TrimSuffix(inner, separator)
	}
	if !strings.Contains(inner, separator) {
		return nil
	}
	var row []cell
	for text := range strings.SplitSeq(inner, separator) {
		trimmed := strings.TrimSpace(text)
		isPadding := trimmed == "" && separator == "  "
		if !isPadding {
			row = append(row, cell{text: trimmed, start: start + strings.Index(text, trimmed)})
		}
		start += len(text) + len(separator)
	}
	return row
}

var htmlRowOrCell = lazy.Regexp(`<tr\b|<t[dh]\b[^<>]*>\s*(?:<\w+>)*([^<\n]*)`)

// htmlRows returns the cells of each <tr>.
func htmlRows(s, lower string) [][]cell {
	rows := [][]cell{nil}
	for _, match := range htmlRowOrCell().FindAllStringSubmatchIndex(lower, -1) {
		start, end := match[2], match[3]
		if start < 0 {
			rows = append(rows, nil)
			continue
		}
		last := len(rows) - 1
		rows[last] = append(rows[last], cell{text: strings.TrimRight(s[start:end], " \t"), start: start})
	}
	return rows
}
