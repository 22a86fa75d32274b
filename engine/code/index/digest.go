package index

import (
	"bytes"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// digests sums up the lines of each definition that belong to none inside it.
func digests(file *outline.File, source []byte) []int64 {
	lines := essence(string(bytes.TrimPrefix(source, []byte("\uFEFF"))), file.Language)
	texts, owners := make([][]byte, len(file.Defs)), make([]int32, len(lines))
	span := func(def outline.Def) (from, to int) {
		to = min(int(def.EndLine), len(lines))
		from = max(0, min(int(def.Line)-1, to))
		for from > 0 && isDecorator(lines[from-1]) {
			from--
		}
		return from, to
	}
	for i, def := range file.Defs {
		// A route shares its lines with its handler, and a field that a method assigns with that method.
		from, to := span(def)
		if i == 0 || from == to || def.Kind == outline.Route || owners[from] != def.Parent {
			if i > 0 && def.Kind != outline.Field {
				texts[i] = []byte(strings.Join(lines[from:to], ""))
			}
			continue
		}
		for line := from; line < to; line++ {
			owners[line] = int32(i)
		}
	}
	for line, owner := range owners {
		texts[owner] = append(texts[owner], lines[line]...)
	}
	sums := make([]int64, len(texts))
	for i, text := range texts {
		sums[i] = sumOf([]byte(withoutLastCommas(string(text))))
	}
	return sums
}

func isDecorator(line string) bool {
	line = strings.TrimLeft(line, indentMarks)
	return strings.HasPrefix(line, "@") || strings.HasPrefix(line, "#[") || strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]")
}

// NormalSignature is a signature without what a formatter may change.
func NormalSignature(signature string) string {
	return withoutLastCommas(strings.Join(essence(signature, ""), ""))
}

func withoutLastCommas(code string) string {
	for _, closer := range []string{")", "]", "}", ">"} {
		code = strings.ReplaceAll(code, ","+closer, closer)
	}
	return code
}

const indentMarks = "\t"

// essence gives a source's lines without comments and spacing, and with one sort of quotes. Python's lines keep
// their depth of indentation. Of a language it knows only the comments; with none, only those that have an end.
func essence(source, language string) (lines []string) {
	python, lineComment := language == "Python", "//"
	if python || language == "Ruby" {
		lineComment = "#"
	}
	var closer string // of the comment or string that is open
	var hidden bool   // it is a comment or a docstring
	var brackets int
	var indents []int
	for line := range strings.Lines(source) {
		line = strings.TrimRight(line, " \t\r\n")
		indent, starts := len(line)-len(strings.TrimLeft(line, " \t")), closer == "" && brackets <= 0
		var out []byte
		for rest := line[indent:]; rest != ""; {
			n := 1
			switch c := rest[0]; {
			case closer != "":
				if c == '\\' && closer != "`" && closer != "*/" {
					n = min(2, len(rest))
				} else if strings.HasPrefix(rest, closer) {
					n, closer = len(closer), ""
				}
				if !hidden && closer != "" {
					out = append(out, rest[:n]...)
				}
			case language != "" && strings.HasPrefix(rest, lineComment):
				n = len(rest)
			case lineComment == "//" && strings.HasPrefix(rest, "/*"):
				n, closer, hidden = 2, "*/", true
			case c == '"' || c == '\'' || c == '`':
				if closer = rest[:1]; strings.HasPrefix(rest, strings.Repeat(closer, 3)) {
					closer = rest[:3]
				}
				if n, hidden = len(closer), python && starts && len(out) == 0 && len(closer) == 3; !hidden {
					out = append(out, '"')
				}
			case c != ' ' && c != '\t':
				out = append(out, c)
				brackets += nesting(c)
			}
			rest = rest[n:]
		}
		if closer == `"` || closer == "'" { // it was an apostrophe, or a lifetime
			closer = ""
		}
		if python && starts && len(out) > 0 {
			depth, _ := slices.BinarySearch(indents, indent)
			indents, out = append(indents[:depth], indent), append(bytes.Repeat([]byte(indentMarks), depth), out...)
		}
		lines = append(lines, string(out))
	}
	return lines
}

// nesting is how a character changes the count of open brackets.
func nesting(c byte) int {
	switch c {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}
