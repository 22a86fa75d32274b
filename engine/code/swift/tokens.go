package swift

import "strings"

type tokenKind uint8

const (
	symbol  tokenKind = iota // one character of punctuation, or ->
	word                     // a name or keyword
	literal                  // a string or number; what a string interpolates follows it between round brackets
)

type token struct {
	kind       tokenKind
	text       string
	start, end int // offsets in the source
	line       int32
	closer     int    // of an opening bracket: the place of the one that closes it
	doc        string // the /// or /** comment before it
}

// lexer splits source into tokens, and pairs their brackets.
type lexer struct {
	source string
	at     int
	line   int32
	doc    []string
	tokens []token
	open   []int // the places of the brackets that are not closed yet
	broken bool
}

// lex also reports whether every bracket, string and comment was closed.
func lex(source string) (tokens []token, whole bool) {
	l := lexer{source: source, line: 1}
	for l.at < len(source) {
		l.next()
	}
	for _, opener := range l.open {
		l.tokens[opener].closer = len(l.tokens)
	}
	return l.tokens, !l.broken && len(l.open) == 0
}

func (l *lexer) rest() string { return l.source[l.at:] }

func (l *lexer) skip(size int) {
	size = min(size, len(l.rest()))
	l.line += int32(strings.Count(l.rest()[:size], "\n"))
	l.at += size
}

// emit makes a token of the next bytes.
func (l *lexer) emit(kind tokenKind, size int) {
	t := token{kind: kind, text: l.rest()[:size], start: l.at, end: l.at + size, line: l.line, doc: strings.Join(l.doc, "\n")}
	if kind == word {
		t.text = strings.Trim(t.text, "`")
	}
	l.tokens = append(l.tokens, t)
	l.doc = nil
	l.skip(size)
}

func (l *lexer) next() {
	rest := l.rest()
	switch c := rest[0]; {
	case c <= ' ':
		l.skip(1)
	case strings.HasPrefix(rest, "//"):
		comment := firstLine(rest)
		if text, isDoc := strings.CutPrefix(comment, "///"); isDoc {
			l.doc = append(l.doc, strings.TrimSpace(text))
		}
		l.skip(len(comment))
	case strings.HasPrefix(rest, "/*"):
		l.blockComment()
	case c == '"' || c == '#':
		l.stringOrDirective()
	case c == '`':
		l.quotedName()
	case '0' <= c && c <= '9':
		l.emit(literal, wordLength(rest))
	case isWordByte(c):
		l.emit(word, wordLength(rest))
	case strings.HasPrefix(rest, "->"):
		l.emit(symbol, 2)
	case c == '(' || c == '[' || c == '{':
		l.openBracket()
	case c == ')' || c == ']' || c == '}':
		l.closeBracket()
	default:
		l.emit(symbol, 1)
	}
}

func (l *lexer) openBracket() {
	if len(l.open) == maxDepth {
		l.broken = true
		l.skip(len(l.rest()))
		return
	}
	l.open = append(l.open, len(l.tokens))
	l.emit(symbol, 1)
}

func (l *lexer) closeBracket() {
	last := len(l.open) - 1
	if last < 0 {
		l.broken = true
		l.skip(1)
		return
	}
	l.tokens[l.open[last]].closer = len(l.tokens)
	l.open = l.open[:last]
	l.emit(symbol, 1)
}

// quotedName reads a name in backticks, which may be a keyword or have spaces.
func (l *lexer) quotedName() {
	size := strings.IndexAny(l.rest()[1:], "`\n")
	if size <= 0 || l.rest()[1+size] != '`' || !isWordByte(l.rest()[1]) {
		l.skip(1)
		return
	}
	l.emit(word, size+2)
}

// blockComment skips a comment, which may hold others.
func (l *lexer) blockComment() {
	rest := l.rest()
	size, depth := 2, 1
	for depth > 0 && size < len(rest) {
		switch {
		case strings.HasPrefix(rest[size:], "/*"):
			depth++
			size += 2
		case strings.HasPrefix(rest[size:], "*/"):
			depth--
			size += 2
		default:
			size++
		}
	}
	if text, isDoc := strings.CutPrefix(strings.TrimSuffix(rest[:size], "*/"), "/**"); isDoc {
		for line := range strings.Lines(text) {
			l.doc = append(l.doc, strings.Trim(line, "* \t\r\n"))
		}
	}
	l.broken = l.broken || depth > 0
	l.skip(size)
}

// stringOrDirective reads a string, which may be raw or have many lines, or skips #if and its like. Both branches are read as code.
func (l *lexer) stringOrDirective() {
	after := strings.TrimLeft(l.rest(), "#")
	hashes := l.rest()[:len(l.rest())-len(after)]
	switch name := after[:wordLength(after)]; {
	case strings.HasPrefix(after, `"""`):
		l.stringLiteral(hashes, `"""`)
	case strings.HasPrefix(after, `"`):
		l.stringLiteral(hashes, `"`)
	case strings.HasPrefix(after, "/"): // a regular expression
		l.stringLiteral(hashes, "/")
	case name == "if" || name == "elseif" || name == "else" || name == "endif" || strings.HasPrefix(after, "!"):
		l.skip(len(firstLine(l.rest())))
	default:
		l.emit(symbol, len(hashes))
	}
}

func (l *lexer) stringLiteral(hashes, quote string) {
	escape, closer := `\`+hashes, quote+hashes
	first := len(l.tokens)
	l.emit(literal, len(closer))
	for l.at < len(l.source) && (len(quote) > 1 || l.source[l.at] != '\n') {
		switch {
		case strings.HasPrefix(l.rest(), closer):
			l.skip(len(closer))
			if first == len(l.tokens)-1 {
				l.tokens[first].end = l.at
			}
			return
		case strings.HasPrefix(l.rest(), escape+"("):
			l.skip(len(escape))
			depth := len(l.open)
			for l.next(); l.at < len(l.source) && len(l.open) > depth; {
				l.next()
			}
		case strings.HasPrefix(l.rest(), escape):
			l.skip(len(escape) + 1)
		default:
			l.skip(1)
		}
	}
	l.broken = true
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c >= 0x80
}

func wordLength(text string) int {
	n := 0
	for n < len(text) && isWordByte(text[n]) {
		n++
	}
	return n
}
