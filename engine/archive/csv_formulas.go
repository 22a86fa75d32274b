package archive

import (
	"strings"
	"unicode/utf8"
)

// formulaMarks are what a spreadsheet would run as a formula, or hide, at the start of a cell.
const formulaMarks = "=+-@'＝＋－＠"

// escapeFormulas puts an apostrophe before each formula mark that could start a cell.
func escapeFormulas(text string) string {
	var out strings.Builder
	for at, r := range text {
		if mayStartCell(text, at) && isFormulaMark(r) {
			out.WriteByte('\'')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// unescapeFormulas is the reverse of escapeFormulas.
func unescapeFormulas(text string) string {
	var out strings.Builder
	for at, r := range text {
		if r == '\'' && mayStartCell(text, at) {
			next, _ := utf8.DecodeRuneInString(text[at+1:])
			if isFormulaMark(next) {
				continue
			}
		}
		out.WriteRune(r)
	}
	return out.String()
}

func isFormulaMark(r rune) bool { return strings.ContainsRune(formulaMarks, r) }

// mayStartCell is also true after other separators, since a spreadsheet that expects one of them splits the field there.
func mayStartCell(text string, at int) bool {
	return at == 0 || strings.IndexByte(";\t\r\n", text[at-1]) >= 0
}
