package index

import (
	"bytes"
	"slices"
	"strings"

	"mesh/engine/code/outline"
	"mesh/engine/code/syntax"
)

// digests hashes, for each definition, the lines that belong to it and to none inside it.
func digests(file *outline.File, source []byte) []int64 {
	if syntax.IsNotebook(file.Path) {
		source = syntax.NotebookCode(source)
	}
	lines := normalLines(string(bytes.TrimPrefix(source, []byte("\uFEFF"))), file.Language)
	texts := make([][]byte, len(file.Defs))
	owners := make([]int32, len(lines)) // at first, the file has them all
	for i, def := range file.Defs {
		if i == 0 {
			continue
		}
		from, to := spanOf(def, lines)

		// A route shares its lines with its handler, and a field that a method assigns with that method.
		sharesLines := from == to || def.Kind == outline.Route || def.Kind == outline.Mount || owners[from] != def.Parent
		switch {
		case !sharesLines:
			for line := from; line < to; line++ {
				owners[line] = int32(i)
			}
		case def.Kind != outline.Field:
			texts[i] = []byte(strings.Join(lines[from:to], ""))
		}
	}
	for line, owner := range owners {
		texts[owner] = append(texts[owner], lines[line]...)
	}

	sums := make([]int64, len(texts))
	for i, text := range texts {
		sums[i] = sumOf([]byte(withoutTrailingCommas(string(text))))
	}
	return sums
}

// spanOf returns the range of lines that a definition and its decorators take.
func spanOf(def outline.Def, lines []string) (from, to int) {
	to = min(int(def.EndLine), len(lines))
	from = max(0, min(int(def.Line)-1, to))
	for from > 0 && isDecorator(lines[from-1]) {
		from--
	}
	return from, to
}

func isDecorator(line string) bool {
	line = strings.TrimLeft(line, indentMark)
	isAttribute := strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]")
	return isAttribute || strings.HasPrefix(line, "@") || strings.HasPrefix(line, "#[")
}

// NormalSignature is a signature without what a formatter may change.
func NormalSignature(signature string) string {
	return withoutTrailingCommas(strings.Join(normalLines(signature, ""), ""))
}

func withoutTrailingCommas(code string) string {
	for _, closer := range []string{")", "]", "}", ">"} {
		code = strings.ReplaceAll(code, ","+closer, closer)
	}
	return code
}

// indentMark stands for one level of Python's indentation.
const indentMark = "\t"

// normalLines returns a source's lines without comments and spacing, and with one sort of quotes.
// Python's lines keep their depth of indentation. With no language, only /* */ is a comment.
func normalLines(source, language string) []string {
	n := normaliser{python: language == "Python"}
	switch language {
	case "Python", "Ruby":
		n.lineComment = "#"
	case "":
		n.blockComments = true
	default:
		n.lineComment = "//"
		n.blockComments = true
	}

	var lines []string
	for line := range strings.Lines(source) {
		lines = append(lines, n.line(line))
	}
	return lines
}

// normaliser has what carries over from one line to the next.
type normaliser struct {
	python        bool
	lineComment   string
	blockComments bool

	closer   string // ends the comment or string that is open
	hidden   bool   // what is open is a comment or a docstring
	brackets int    // how many are open
	indents  []int  // the widths of the Python blocks that are open
	out      []byte // the line so far
}

func (n *normaliser) line(line string) string {
	line = strings.TrimRight(line, " \t\r\n")
	rest := strings.TrimLeft(line, " \t")
	indent := len(line) - len(rest)
	startsStatement := n.python && n.closer == "" && n.brackets <= 0

	n.out = n.out[:0]
	for rest != "" {
		if n.closer != "" {
			rest = n.takeEnclosed(rest)
		} else {
			rest = n.takeCode(rest, startsStatement)
		}
	}
	if n.closer == `"` || n.closer == "'" { // it was an apostrophe, or a lifetime
		n.closer = ""
	}

	if !startsStatement || len(n.out) == 0 {
		return string(n.out)
	}
	depth, _ := slices.BinarySearch(n.indents, indent)
	n.indents = append(n.indents[:depth], indent)
	return strings.Repeat(indentMark, depth) + string(n.out)
}

// takeEnclosed reads a character or escape of the open string or comment, or its end. It returns the rest.
func (n *normaliser) takeEnclosed(text string) string {
	size := 1
	hasEscapes := n.closer != "`" && n.closer != "*/"
	if text[0] == '\\' && hasEscapes {
		size = min(2, len(text))
	} else if rest, ends := strings.CutPrefix(text, n.closer); ends {
		n.closer = ""
		return rest
	}
	if !n.hidden {
		n.out = append(n.out, text[:size]...)
	}
	return text[size:]
}

// takeCode reads a character of code, or what opens a string or comment. It returns the rest.
func (n *normaliser) takeCode(text string, startsStatement bool) string {
	c := text[0]
	switch {
	case n.lineComment != "" && strings.HasPrefix(text, n.lineComment):
		return ""
	case n.blockComments && strings.HasPrefix(text, "/*"):
		n.closer = "*/"
		n.hidden = true
		return text[len("/*"):]
	case c == '"' || c == '\'' || c == '`':
		n.closer = text[:1]
		isTriple := strings.HasPrefix(text, strings.Repeat(n.closer, 3))
		if isTriple {
			n.closer = text[:3]
		}
		n.hidden = isTriple && startsStatement && len(n.out) == 0 // a docstring
		if !n.hidden {
			n.out = append(n.out, '"')
		}
		return text[len(n.closer):]
	case c != ' ' && c != '\t':
		n.out = append(n.out, c)
		n.brackets += nesting(c)
	}
	return text[1:]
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
