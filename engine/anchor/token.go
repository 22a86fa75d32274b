package anchor

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mesh/engine/identifier"
)

type tokenKind uint8

const (
	punctuation tokenKind = iota
	word
	number
	quoted // a string, without its quotes
)

// token is a piece of source text. Comments and white space make none, so neither is ever a change.
type token struct {
	text    string
	line    int32
	kind    tokenKind
	nesting uint8 // how many blocks it is in, where only indentation shows that
}

func (t token) isOneOf(marks string) bool {
	return t.kind == punctuation && strings.Contains(marks, t.text)
}

// depthChange is 1 for an opening bracket, and -1 for a closing one.
func (t token) depthChange() int {
	switch {
	case t.isOneOf("([{"):
		return 1
	case t.isOneOf(")]}"):
		return -1
	}
	return 0
}

// dialect is the little that the lexer must know of a language.
type dialect struct {
	lineComments  []string
	blockComments bool   // between /* and */
	quotes        string // a string in backticks may span lines
	isPython      bool   // so it has docstrings, and its indentation matters
}

func dialectOf(name, text string) dialect {
	switch extension := strings.ToLower(path.Ext(name)); {
	case isProse(name):
		return dialect{}
	case extension == ".py", extension == ".pyi", extension == "" && strings.Contains(firstLine(text), "python"):
		return dialect{lineComments: []string{"#"}, quotes: `"'`, isPython: true}
	case extension == ".sql", extension == ".lua":
		return dialect{lineComments: []string{"--"}, blockComments: true, quotes: `"'`}
	case extension == ".php", extension == ".tf":
		return dialect{lineComments: []string{"//", "# "}, blockComments: true, quotes: `"'`}
	case extension == ".rs": // a single quote mostly starts a lifetime
		return dialect{lineComments: []string{"//"}, blockComments: true, quotes: `"`}
	case slices.Contains(strings.Fields(slashCommentExtensions), extension):
		return dialect{lineComments: []string{"//"}, blockComments: true, quotes: "\"'`"}
	}
	return dialect{lineComments: []string{"#"}, quotes: `"'`}
}

const slashCommentExtensions = `.go .mod .js .jsx .mjs .cjs .ts .tsx .mts .cts .json .jsonc .vue .svelte .astro .java .kt .kts .scala .sc
	.gradle .groovy .c .h .cc .cpp .cxx .hh .hpp .hxx .cs .swift .dart .proto .css .scss`

func isProse(name string) bool {
	return slices.Contains([]string{".md", ".mdx", ".mdc", ".rst", ".adoc"}, strings.ToLower(path.Ext(name)))
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

type lexer struct {
	dialect
	rest   string
	line   int32
	tokens []token
}

// lex splits source text in any language. Where it misreads an unusual construct, it does so the same way each time.
func lex(text string, d dialect) []token {
	l := lexer{dialect: d, rest: text, line: 1, tokens: make([]token, 0, len(text)/6)}
	for l.rest != "" {
		l.next()
	}
	if d.isPython {
		setNesting(l.tokens, strings.Split(text, "\n"))
	}
	return l.tokens
}

// setNesting counts blocks and not spaces, so that another width of indentation is no change.
func setNesting(tokens []token, lines []string) {
	var indents []int // of the blocks around a statement, and of itself
	brackets := 0
	for i := range tokens {
		t := &tokens[i]
		startsLine := i == 0 || t.line > tokens[i-1].line && !strings.HasSuffix(lines[t.line-2], `\`)
		if startsLine && brackets == 0 {
			indent := lengthWhile(lines[t.line-1], unicode.IsSpace)
			indents = slices.DeleteFunc(indents, func(outer int) bool { return outer >= indent })
			indents = append(indents, indent)
		}
		t.nesting = uint8(len(indents))
		brackets = max(0, brackets+t.depthChange())
	}
}

func (l *lexer) next() {
	r, size := utf8.DecodeRuneInString(l.rest)
	switch {
	case r == ' ', r == '\t': // the commonest, which need no count of lines
		l.rest = strings.TrimLeft(l.rest, " \t")
	case unicode.IsSpace(r), r == '\\': // a backslash continues a line
		l.skip(size)
	case unicode.IsDigit(r), r == 'v' && len(l.rest) > 1 && isDigit(l.rest[1]):
		l.take(number, numberLength(l.rest))
	case identifier.IsPart(r):
		l.take(word, lengthWhile(l.rest, identifier.IsPart))
	case l.atLineComment():
		l.skip(len(firstLine(l.rest)))
	case l.blockComments && strings.HasPrefix(l.rest, "/*") && strings.Contains(l.rest[2:], "*/"):
		l.skip(strings.Index(l.rest[2:], "*/") + len("/**/"))
	case strings.ContainsRune(l.quotes, r):
		l.takeString()
	default:
		l.take(punctuation, size)
	}
}

func (l *lexer) atLineComment() bool {
	return slices.ContainsFunc(l.lineComments, func(mark string) bool { return strings.HasPrefix(l.rest, mark) })
}

func (l *lexer) skip(n int) {
	l.line += int32(strings.Count(l.rest[:n], "\n"))
	l.rest = l.rest[n:]
}

func (l *lexer) take(kind tokenKind, n int) {
	l.tokens = append(l.tokens, token{text: l.rest[:n], line: l.line, kind: kind})
	l.rest = l.rest[n:]
}

func (l *lexer) takeString() {
	quote := l.rest[:1]
	if triple := strings.Repeat(quote, 3); quote != "`" && strings.HasPrefix(l.rest, triple) {
		quote = triple
	}
	body := l.rest[len(quote):]
	length := stringLength(body, quote)
	if length < 0 { // an apostrophe
		l.take(punctuation, 1)
		return
	}
	if !l.isPython || len(quote) == 1 || !l.atStatement() {
		l.tokens = append(l.tokens, token{text: body[:length], line: l.line, kind: quoted})
	}
	l.skip(length + 2*len(quote))
}

// atStatement reports whether a string here would stand alone, as a docstring does.
func (l *lexer) atStatement() bool {
	if len(l.tokens) == 0 {
		return true
	}
	last := l.tokens[len(l.tokens)-1]
	return last.line < l.line && !last.isOneOf("([{,=+%")
}

// stringLength is how far it is to the closing quote, or -1 if there is none.
func stringLength(body, quote string) int {
	spansLines := quote == "`" || len(quote) > 1
	for i := 0; i < len(body); i++ {
		switch {
		case strings.HasPrefix(body[i:], quote):
			return i
		case body[i] == '\\' && quote != "`":
			i++
		case body[i] == '\n' && !spansLines:
			return -1
		}
	}
	return -1
}

// numberLength takes in a unit and the parts of a version.
func numberLength(text string) int {
	n := lengthWhile(text, identifier.IsPart)
	for n+1 < len(text) && text[n] == '.' && isDigit(text[n+1]) {
		n += 1 + lengthWhile(text[n+1:], identifier.IsPart)
	}
	return n
}

func lengthWhile(text string, belongs func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, belongs))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
