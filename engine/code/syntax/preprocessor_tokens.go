package syntax

import "strings"

// tokenEnd is where the word, string, comment or single character at an offset ends.
func (p *preprocessor) tokenEnd(at int) int {
	rest := p.source[at:]
	switch c := rest[0]; {
	case isWordByte(c):
		return at + wordLength(rest)
	case strings.HasPrefix(rest, "/*"):
		return p.pastCloser(at, "*/")
	case strings.HasPrefix(rest, "//"):
		return max(at+2, p.pastCloser(at, "\n")-1)
	case strings.HasPrefix(rest, `@"`), strings.HasPrefix(rest, `@$"`):
		return at + verbatimStringLength(rest)
	case strings.HasPrefix(rest, `"""`+"\n"), strings.HasPrefix(rest, `"""`+"\r"): // C#'s raw string
		return p.pastCloser(at, `"""`)
	case c == '"' || c == '\'':
		if closer := p.rawStringCloser(at); closer != "" {
			return p.pastCloser(at, closer)
		}
		return at + stringLength(rest)
	}
	return at + 1
}

// pastCloser is the end of the token at an offset, which opens with two bytes or more and ends with closer.
func (p *preprocessor) pastCloser(at int, closer string) int {
	if i := strings.Index(p.source[at+2:], closer); i >= 0 {
		return at + 2 + i + len(closer)
	}
	return len(p.source)
}

// rawStringCloser is what ends C++'s R"tag( whose quote is at an offset, or empty for another string.
func (p *preprocessor) rawStringCloser(at int) string {
	const maxTagBytes = 16
	s := p.source
	if at == 0 || s[at-1:at+1] != `R"` {
		return ""
	}
	tag, _, raw := strings.Cut(s[at+1:min(at+maxTagBytes+2, len(s))], "(")
	if !raw || strings.ContainsAny(tag, "\" ") {
		return ""
	}
	return ")" + tag + `"`
}

// wordLength measures a name, or a number such as 1'000.
func wordLength(text string) int {
	isNumber := text[0] <= '9'
	n := 1
	for n < len(text) && (isWordByte(text[n]) || isNumber && text[n] == '\'') {
		n++
	}
	return n
}

// stringLength measures a string or character, which ends with its line at the latest.
func stringLength(text string) int {
	n := 1
	for ; n < len(text) && text[n] != '\n'; n++ {
		switch text[n] {
		case text[0]:
			return n + 1
		case '\\':
			n++
		}
	}
	return min(n, len(text))
}

// verbatimStringLength measures C#'s @"...", in which "" is a quote.
func verbatimStringLength(text string) int {
	n := strings.IndexByte(text, '"')
	for n < len(text) && text[n] == '"' {
		inner, _, _ := strings.Cut(text[n+1:], `"`)
		n += len(inner) + 2
	}
	return min(n, len(text))
}

// word is the text of a token, or empty past either end.
func (p *preprocessor) word(i int) string {
	if i < 0 || i >= len(p.tokens) {
		return ""
	}
	return p.source[p.tokens[i].start:p.tokens[i].end]
}

func (p *preprocessor) startsLine(i int) bool {
	return i == len(p.tokens) || strings.Contains(p.source[p.tokens[i-1].end:p.tokens[i].start], "\n")
}

func (p *preprocessor) blankTokens(first, end int) {
	p.blank(int(p.tokens[first].start), int(p.tokens[end-1].end))
}

// pastMacro is the token after the macro at i and its arguments.
func (p *preprocessor) pastMacro(i int) int {
	if p.word(i+1) == "(" {
		return p.past(i+1, "(", ")")
	}
	return i + 1
}

// past is the token after the bracket that closes the one at i, or after i if none is near.
func (p *preprocessor) past(i int, opener, closer string) int {
	depth := 0
	for end := i; end < min(i+maxMacroTokens, len(p.tokens)); end++ {
		switch p.word(end) {
		case opener:
			depth++
		case closer:
			depth--
			if depth == 0 {
				return end + 1
			}
		}
	}
	return i + 1
}

func isName(word string) bool { return word != "" && isWordByte(word[0]) && word[0] > '9' }

func isPlainName(word string) bool { return isName(word) && !isQualifier(word) && !isPrimitive(word) }

// isMacroName goes by convention: capitals, or a compiler's own __word.
func isMacroName(word string) bool {
	if len(word) <= 2 || !isName(word) {
		return false
	}
	return strings.HasPrefix(word, "__") || !strings.ContainsFunc(word, func(c rune) bool { return c >= 'a' })
}

func isQualifier(word string) bool {
	switch word {
	case "static", "inline", "extern", "const", "volatile", "constexpr", "explicit", "virtual", "friend", "mutable",
		"typedef", "typename", "struct", "union", "enum", "class", "namespace", "template", "using",
		"public", "private", "protected", "override", "noexcept", "operator":
		return true
	}
	return false
}

func isAccessSpecifier(word string) bool {
	return word == "public" || word == "private" || word == "protected"
}

func isCallingConvention(word string) bool {
	return word == "WINAPI" || word == "NTAPI" || word == "APIENTRY"
}

func isPrimitive(word string) bool {
	switch word {
	case "void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "auto":
		return true
	}
	return false
}
