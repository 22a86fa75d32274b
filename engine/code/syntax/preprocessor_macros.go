package syntax

import "strings"

// maxMacroTokens bounds every look ahead.
const maxMacroTokens = 200

// statement is what has been seen of one so far.
type statement struct {
	first    int    // its first token
	previous string // its last token that is kept
	words    int    // its names and types, but no qualifiers
	brackets int
	class    string // the name of the type that it defines
	declares bool   // its braces would hold declarations
	assigns  bool
}

// maskMacros blanks macros such as those in `class API Store`, `API int CALL open(void) NOTHROW` and `BEGIN_NAMESPACE`.
func (p *preprocessor) maskMacros() {
	var s statement
	var classes []string // of the open braces that hold declarations
	inCode := 0          // how many others are open
	for i := 0; i < len(p.tokens); i++ {
		word := p.word(i)
		switch {
		case word == "{" && s.declares && inCode == 0:
			classes, s = append(classes, s.class), statement{first: i + 1}
		case word == "{":
			inCode, s = inCode+1, statement{first: i + 1}
		case word == "}" && inCode > 0:
			inCode, s = inCode-1, statement{first: i + 1}
		case word == "}":
			classes, s = classes[:max(0, len(classes)-1)], statement{first: i + 1, previous: word}
		case word == ";", word == ":" && (s.previous == "public" || s.previous == "private" || s.previous == "protected"):
			s = statement{first: i + 1}
		case isName(word) && p.qualifiesName(i), word == "WINAPI", word == "NTAPI", word == "APIENTRY":
			p.blankTokens(i, i+1)
		case inCode > 0:
			if i == s.first {
				p.endStatementMacro(i)
			}
			p.maskArgument(i)
		case s.brackets == 0 && !s.assigns && isMacroName(word):
			class := ""
			if len(classes) > 0 {
				class = classes[len(classes)-1]
			}
			if end := p.maskMacro(i, &s, class); end > i {
				i = end - 1
			} else {
				s.add(word)
			}
		case word == "template" && p.word(i+1) == "<":
			i = p.past(i+1, "<", ">") - 1
		default:
			s.add(word)
		}
	}
}

func (s *statement) add(word string) {
	switch word {
	case "(", "[":
		s.brackets++
		s.declares = s.declares && word == "["
	case ")", "]":
		s.brackets--
	case "=":
		s.assigns = s.assigns || s.brackets == 0 && s.previous != "operator" && isName(s.previous)
		s.declares = false
	case "class", "struct", "union", "namespace":
		s.declares = s.brackets == 0 && s.previous != "enum"
	case `"C"`, `"C++"`:
		s.declares = true
	default:
		if s.brackets == 0 && isName(word) && !isQualifier(word) {
			s.words++
			if s.declares && s.class == "" {
				s.class = word
			}
		}
	}
	s.previous = word
}

// maskMacro blanks the macro at i if the declaration is whole without it, and returns the token after what it blanked.
func (p *preprocessor) maskMacro(i int, s *statement, class string) int {
	end := p.pastMacro(i)
	switch next := p.word(end); {
	case p.isSpare(i, end, s, class):
		p.blankTokens(i, end)
	case end <= i+3 || s.words > 0 || !isName(next):
		return i
	case p.word(end+1) == "(" && end == i+4: // API(int) open(void): the argument is the type
		p.blankTokens(i, i+2)
		p.blankTokens(end-1, end)
		s.add(p.word(i))
	default: // the macro stands for a type
		p.blankTokens(i+1, end)
		s.add(p.word(i))
	}
	return end
}

// isSpare reports whether a declaration is whole without the tokens from i to end.
func (p *preprocessor) isSpare(i, end int, s *statement, class string) bool {
	next, second := p.word(end), p.word(end+1)
	switch {
	case s.previous == "class" || s.previous == "struct" || s.previous == "union":
		return isName(next) && next != "final" && (s.previous == "class" || second == "{" || second == ":" || second == "<" || isMacroName(next) && second != ";" && second != ",")
	case s.previous == ")", s.words > 1 && (s.previous == "const" || s.previous == "override" || s.previous == "noexcept") && !isName(next):
		return true
	case s.words > 0:
		before := p.word(i - 2)
		named := isPlainName(s.previous) && (before == "using" || s.words > 1 && before != ":" && before != ",")
		return isName(next) && (end == i+1 || !isQualifier(next)) || named && next != "{"
	case next == "const" && !p.startsLine(end):
		return isName(second) && p.word(end+2) != ";" && p.word(end+2) != "="
	case next == "}" || next == "" || next == "~" || next == class || isQualifier(next) || isPrimitive(next):
		return true
	}
	return isName(next) && (isName(second) || second == "*" || second == "&" || second == "<" || second == ":" && p.word(end+4) != "(" ||
		s.previous == "}" && second == ";" || isMacroName(next) && p.startsLine(end))
}

// endStatementMacro adds the semicolon that a macro on a line of its own lacks, or that keeps `for_each(item, list) {`
// from being read as a function.
func (p *preprocessor) endStatementMacro(i int) {
	if word := p.word(i); !isMacroName(word) && !strings.Contains(word, "each") {
		return
	}
	end := p.pastMacro(i)
	next := p.word(end)
	if next == "{" && end > i+1 || p.startsLine(end) && (isName(next) || next == "}" && p.word(i-1) == ";") {
		if before := &p.code[p.tokens[end].start-1]; *before == ' ' || *before == '\t' {
			*before = ';'
		}
	}
}

// qualifiesName reports whether the word at i is one too many in `UNUSED int n`, `char *nonnull s` or `T *p BORROWED`.
func (p *preprocessor) qualifiesName(i int) bool {
	word, before, next := p.word(i), p.word(i-1), p.word(i+1)
	switch {
	case before == "*":
		return isPlainName(word) && isPlainName(next) && !isMacroName(next)
	case isPrimitive(next):
		return isMacroName(word)
	case next == "," || next == ")":
		return isPlainName(before) && (p.word(i-2) == "*" || p.word(i-2) == "&") && isMacroName(word)
	}
	return false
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
			if depth--; depth == 0 {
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
	return len(word) > 2 && isName(word) && (strings.HasPrefix(word, "__") || !strings.ContainsFunc(word, func(c rune) bool { return c >= 'a' }))
}

func isQualifier(word string) bool {
	switch word {
	case "static", "inline", "extern", "const", "volatile", "constexpr", "explicit", "virtual", "friend", "mutable", "typedef", "typename",
		"struct", "union", "enum", "class", "namespace", "template", "using", "public", "private", "protected", "override", "noexcept", "operator":
		return true
	}
	return false
}

func isPrimitive(word string) bool {
	switch word {
	case "void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "auto":
		return true
	}
	return false
}
