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
	var classes []string // one for each open brace that holds declarations
	inCode := 0          // how many others are open
	for i := 0; i < len(p.tokens); i++ {
		word := p.word(i)
		switch {
		case word == "{" && s.declares && inCode == 0:
			classes = append(classes, s.class)
			s = statement{first: i + 1}
		case word == "{":
			inCode++
			s = statement{first: i + 1}
		case word == "}" && inCode > 0:
			inCode--
			s = statement{first: i + 1}
		case word == "}":
			classes = classes[:max(0, len(classes)-1)]
			s = statement{first: i + 1, previous: word}
		case word == ";", word == ":" && isAccessSpecifier(s.previous):
			s = statement{first: i + 1}
		case isName(word) && p.qualifiesName(i), isCallingConvention(word):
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
			end := p.maskMacro(i, &s, class)
			if end > i {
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
	case p.isRedundant(i, end, s, class):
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

// isRedundant reports whether a declaration is whole without the tokens from i to end.
func (p *preprocessor) isRedundant(i, end int, s *statement, class string) bool {
	next, second := p.word(end), p.word(end+1)
	afterTrailingQualifier := s.words > 1 && (s.previous == "const" || s.previous == "override" || s.previous == "noexcept")
	switch {
	case s.previous == "class" || s.previous == "struct" || s.previous == "union": // class API Store
		opensType := second == "{" || second == ":" || second == "<"
		anotherMacro := isMacroName(next) && second != ";" && second != ","
		return isName(next) && next != "final" && (s.previous == "class" || opensType || anotherMacro)
	case s.previous == ")", afterTrailingQualifier && !isName(next): // void close() NOTHROW
		return true
	case s.words > 0: // int CALL open(), or int count UNUSED
		before := p.word(i - 2)
		beforeName := isName(next) && (end == i+1 || !isQualifier(next))
		afterName := isPlainName(s.previous) && (before == "using" || s.words > 1 && before != ":" && before != ",")
		return beforeName || afterName && next != "{"
	case next == "const" && !p.startsLine(end): // API const char *name, but not SIZE const n = 1
		return isName(second) && p.word(end+2) != ";" && p.word(end+2) != "="
	case next == "}" || next == "" || next == "~" || next == class || isQualifier(next) || isPrimitive(next):
		return true
	case !isName(next):
		return false
	}

	nextIsType := isName(second) || second == "*" || second == "&" || second == "<" || second == ":" && p.word(end+4) != "("
	endsTypedef := s.previous == "}" && second == ";" // } PACKED header;
	return nextIsType || endsTypedef || isMacroName(next) && p.startsLine(end)
}

// endStatementMacro adds the semicolon that a macro on a line of its own lacks, or that keeps `for_each(item, list) {`
// from being read as a function.
func (p *preprocessor) endStatementMacro(i int) {
	if word := p.word(i); !isMacroName(word) && !strings.Contains(word, "each") {
		return
	}
	end := p.pastMacro(i)
	next := p.word(end)
	opensLoop := next == "{" && end > i+1
	standsAlone := p.startsLine(end) && (isName(next) || next == "}" && p.word(i-1) == ";")
	if !opensLoop && !standsAlone {
		return
	}
	if before := &p.code[p.tokens[end].start-1]; *before == ' ' || *before == '\t' {
		*before = ';'
	}
}

// qualifiesName reports whether the word at i is one too many in `UNUSED int n`, `char *nonnull s` or `T *p BORROWED`.
func (p *preprocessor) qualifiesName(i int) bool {
	word := p.word(i)
	before := p.word(i - 1)
	next := p.word(i + 1)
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
