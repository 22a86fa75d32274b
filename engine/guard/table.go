package guard

import "strings"

// In a table, a label in the header announces the cells below it. A label in a row announces the
// next cell, and the cell under a header such as "Value".

// A cell is the text of one, without the spaces around it.
type cell struct {
	text  string
	start int
}

// findInTables finds secrets in Markdown, HTML and drawn tables, in CSV and TSV, and in columns aligned by spaces.
func findInTables(s, lower string) []span {
	if !containsAny(lower, "pas", "pw", "psk", "pin", "secret", "token", "key", "cred") {
		return nil
	}
	var found []span
	for _, separator := range []string{"|", "│", "\t"} {
		found = append(found, findInTable(textRows(s, separator))...)
	}
	if strings.Contains(lower, "<td") {
		found = append(found, findInTable(htmlRows(s, lower))...)
	}
	if strings.Contains(s, "\n") {
		for _, separator := range []string{",", ";", "  "} {
			found = append(found, findInColumns(textRows(s, separator))...)
		}
	}
	return found
}

// findInTable searches rows whose separator leaves no doubt that they form tables. A line without cells ends a table.
func findInTable(rows [][]cell) []span {
	var found []span
	var columns []label
	valueColumn := -1
	for _, row := range rows {
		switch {
		case len(row) < 2:
			columns = nil
			continue
		case columns == nil:
			columns = columnLabels(row)
			valueColumn = indexOfValueColumn(row)
		default:
			found = append(found, findUnderLabels(columns, row)...)
		}
		found = append(found, findBesideLabels(row, valueColumn)...)
	}
	return found
}

func findUnderLabels(columns []label, row []cell) []span {
	found := row[0].secretOf(columns[0], adjacent) // the first column usually names things, even under "Token"
	for i := 1; i < min(len(columns), len(row)); i++ {
		found = append(found, row[i].secretOf(columns[i], stated)...)
	}
	return found
}

func findBesideLabels(row []cell, valueColumn int) []span {
	var found []span
	for i, c := range row[:len(row)-1] {
		l := cellLabel(c.text)
		if i < valueColumn && valueColumn < len(row) {
			found = append(found, row[valueColumn].secretOf(l, stated)...)
		}
		found = append(found, row[i+1].secretOf(l, adjacent)...)
	}
	return found
}

// findInColumns searches rows that are split at commas or spaces. Prose and code have those too, so the rows
// must be equally wide, only the header has labels, and a plain word is no password.
func findInColumns(rows [][]cell) []span {
	var found []span
	var columns []label
	for _, row := range rows {
		if len(row) != len(columns) {
			columns = columnLabels(row)
			continue
		}
		for i, c := range row {
			if i > 0 || isUnmistakable(c.text) {
				found = append(found, c.secretOf(columns[i], adjacent)...)
			}
		}
	}
	return found
}

// columnLabels returns a label for each column, which has no kind if the column holds no secrets.
func columnLabels(header []cell) []label {
	columns := make([]label, len(header))
	for i, c := range header {
		if strings.ContainsAny(c.text, "={") { // code, and no header
			return make([]label, len(header))
		}
		columns[i] = cellLabel(c.text)
	}
	return columns
}

func indexOfValueColumn(header []cell) int {
	for i, c := range header {
		if inList(strings.ToLower(strings.Trim(c.text, "*")), "value default example") {
			return i
		}
	}
	return -1
}

// cellLabel reads a short caption such as "**Admin password** (prod)" as a label. The result has no kind if it is none.
func cellLabel(text string) label {
	const mostWords = 4
	if !mentionsSecret(text) && !containsAny(text, "PIN", "PSK") {
		return label{}
	}
	caption, _, _ := strings.Cut(window(text, 0), " (")
	caption, _, _ = strings.Cut(caption, " for ")
	words := splitAt(caption, " *`\"':.")
	if len(words) == 0 || len(words) > mostWords {
		return label{}
	}
	name := words[len(words)-1]
	if !consistsOf(name, isNameChar) {
		return label{}
	}
	previous := ""
	if len(words) > 1 {
		previous = strings.ToLower(words[len(words)-2])
	}
	l, _ := parseLabel(name, asciiLower(name), previous)
	if l.plural && l.kind != kindPassword { // "Tokens" and "Secrets" head counts and names
		return label{}
	}
	l.end = len(name)
	return l
}

// secretOf returns the value that the cell starts with, if it is the label's secret.
func (c cell) secretOf(l label, how link) []span {
	if l.kind == "" || c.text == "" {
		return nil
	}
	text := c.text
	_, password, isPair := strings.Cut(text, " / ") // user / password
	if !isPair && strings.HasPrefix(strings.ToLower(l.name), "cred") {
		_, password, isPair = strings.Cut(text, ":")
	}
	if isPair {
		text = password
		l.kind = kindPassword
		how = adjacent
	}
	// The cell is judged in a text of its own, so that neither the next cell nor the rows above count as its context.
	source := l.name + " " + text
	v := readValue(source, l.end+1, longestValue)
	remark := strings.TrimLeft(source[v.next:], " .,;:?)]}")
	if remark != "" && !strings.HasPrefix(remark, "(") {
		if how == adjacent {
			return nil
		}
		how = adjacent
	}
	v, ok := candidate{label: l, value: v, link: how, source: source}.secret()
	if !ok {
		return nil
	}
	v.start += c.start + len(c.text) - len(source) // both texts end at the same place
	return []span{v.span(l.kind)}
}
