package guard

import (
	"strings"
	"unicode"

	"mesh/engine/lazy"
)

// In a table, a label in the header announces the cells below it. A label in a row announces the
// next cell, and the cell under a header such as "Value".

// A cell is the text of one, without the spaces around it.
type cell struct {
	text  string
	start int
}

// findInTables finds secrets in Markdown and HTML tables, in CSV and TSV, and in columns aligned by spaces.
func findInTables(s, lower string) []span {
	if !containsAny(lower, "pas", "pw", "psk", "pin", "secret", "token", "key", "cred") {
		return nil
	}
	var found []span
	for _, separator := range []string{"|", "\t", ",", ";", "  "} {
		if strings.Contains(s, separator) {
			found = append(found, findInRows(s, textRows(s, separator), separator == "|" || separator == "\t")...)
		}
	}
	if strings.Contains(lower, "<td") {
		found = append(found, findInRows(s, htmlRows(s, lower), true)...)
	}
	return found
}

// findInRows takes each run of rows of one width for a table. Commas and spaces also occur in prose and code,
// so only a sure table has labels in its rows, and only there can a plain word be a password.
func findInRows(s string, rows [][]cell, isSureTable bool) []span {
	var found []span
	var header []cell
	var columns []label
	for _, row := range rows {
		if len(row) < 2 {
			header = nil
			continue
		}
		if len(row) != len(header) {
			header = row
			columns = columnLabels(header)
		} else {
			found = append(found, findUnderLabels(s, columns, row, isSureTable)...)
		}
		if isSureTable {
			found = append(found, findBesideLabels(s, header, row)...)
		}
	}
	return found
}

// columnLabels returns a label for each column, which has no kind if the column holds no secrets.
func columnLabels(header []cell) []label {
	columns := make([]label, len(header))
	for i, c := range header {
		if strings.ContainsAny(c.text, "=:{") { // code, and no header
			return make([]label, len(header))
		}
		columns[i] = c.label()
	}
	return columns
}

func findUnderLabels(s string, columns []label, row []cell, isSureTable bool) []span {
	var found []span
	for i, l := range columns {
		how := adjacent
		if isSureTable && i > 0 { // the first column names things, as under "Token" or "Secret"
			how = stated
		}
		if i == 0 && !isSureTable {
			continue
		}
		found = append(found, row[i].secretOf(s, l, how)...)
	}
	return found
}

func findBesideLabels(s string, header, row []cell) []span {
	valueColumn := -1
	for i, c := range header {
		if inList(strings.ToLower(strings.Trim(c.text, "*")), "value default example") {
			valueColumn = i
			break
		}
	}
	var found []span
	for i, c := range row[:len(row)-1] {
		l := c.label()
		if valueColumn > i {
			found = append(found, row[valueColumn].secretOf(s, l, stated)...)
		}
		found = append(found, row[i+1].secretOf(s, l, adjacent)...)
	}
	return found
}

// label reads a short cell such as "**Admin password** (prod)" as a label. The result has no kind if it is none.
func (c cell) label() label {
	const mostWords = 4
	caption, _, _ := strings.Cut(c.text, " (")
	words := splitAt(window(caption, 0), " *`\"':.")
	if len(words) == 0 || len(words) > mostWords {
		return label{}
	}
	name := words[len(words)-1]
	previous := ""
	if len(words) > 1 {
		previous = strings.ToLower(words[len(words)-2])
	}
	if !consistsOf(name, isNameChar) {
		return label{}
	}
	l, _ := parseLabel(name, asciiLower(name), previous)
	l.start = c.start + strings.LastIndex(caption, name)
	l.end = l.start + len(name)
	return l
}

// secretOf returns the cell's value if it is the label's secret. Only a remark in brackets may follow the value.
func (c cell) secretOf(s string, l label, how link) []span {
	if l.kind == "" || c.text == "" {
		return nil
	}
	v := readValue(s, c.start, len(c.text))
	cellEnd := c.start + len(c.text)
	remark := strings.TrimLeft(s[v.next:cellEnd], " .,;:?)]}")
	if remark != "" && !strings.HasPrefix(remark, "(") {
		return nil
	}
	// The cell is judged in a text of its own, so that neither the next cell nor the rows above count as its context.
	source := l.name + " " + c.text
	shift := c.start - len(l.name) - 1
	l.start, l.end = 0, len(l.name)
	v.start -= shift
	v.next -= shift
	v, ok := candidate{label: l, value: v, link: how, source: source}.secret()
	if !ok {
		return nil
	}
	v.start += shift
	return []span{v.span(l.kind)}
}

// textRows splits each line of s into cells.
func textRows(s, separator string) [][]cell {
	var rows [][]cell
	start := 0
	for line := range strings.Lines(s) {
		rows = append(rows, splitRow(line, start, separator))
		start += len(line)
	}
	return rows
}

// splitRow splits the line at position start into cells. An indent or a border makes no cell.
func splitRow(line string, start int, separator string) []cell {
	if !strings.Contains(line, separator) {
		return nil
	}
	padding := or(isBlank, "\n"+separator)
	indent := prefixLen(line, isBlank)
	if separator == "|" && strings.HasPrefix(line[indent:], "|") {
		indent++
	}
	line = strings.TrimSuffix(strings.TrimRight(line[indent:], " \n"), "|")
	start += indent

	var row []cell
	for text := range strings.SplitSeq(line, separator) {
		isGap := separator == "  " && (text == "" || consistsOf(text, padding))
		if !isGap {
			row = append(row, cell{text: strings.TrimSpace(text), start: start + len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))})
		}
		start += len(text) + len(separator)
	}
	return row
}

var htmlCell = lazy.Regexp(`<tr\b|<t[dh]\b[^<>]*>\s*(?:<\w+>)*([^<\n]*)`)

// htmlRows returns the cells of each <tr>.
func htmlRows(s, lower string) [][]cell {
	rows := [][]cell{nil}
	for _, match := range htmlCell().FindAllStringSubmatchIndex(lower, -1) {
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
