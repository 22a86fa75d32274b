package risks

import (
	"slices"
	"strings"

	"mesh/engine/lazy"
)

// built is a string that the code puts together by joining, filling in or formatting.
type built struct {
	text       string // its fixed parts
	holes      []hole
	start, end int // in the file
}

// hole is a value that goes into a string.
type hole struct {
	at    int    // in the fixed text
	value string // its code, or "" if that is not known
}

// longestExpression bounds what is read of one expression.
const longestExpression = 4000

var (
	formatCall   = lazy.Regexp(`(?i)(?:printf|format!?)\(\s*$`)
	formatSuffix = lazy.Regexp(`^\s*(?:%\s*\(?|\.format(?:ted)?\()`)
	formatVerb   = lazy.Regexp(`%(?:\(\w+\)|\[\d\])?[\d.]*[a-z%]|\{\w*\}`)
)

// builtAt reads the expression that starts at some place.
func (s *source) builtAt(at int) built {
	b := built{start: at, end: at}
	limit := min(at+longestExpression, len(s.code))
	for at = s.skipSpace(at); at < limit; {
		start := at + len(s.prefixAt(at))
		if l, found := s.literalAround(start); found {
			b.end = s.addLiteral(&b, l)
		} else {
			b.end = s.operandEnd(at, limit)
			b.holes = append(b.holes, hole{at: len(b.text), value: strings.TrimSpace(s.text[at:b.end])})
		}

		next := s.skipSpace(b.end)
		endsRubyLine := s.dialect.isRuby && strings.HasPrefix(strings.TrimLeft(s.code[b.end:next], " \t\r"), "\n")
		switch {
		case next >= limit || endsRubyLine:
			return b
		case s.code[next] == s.dialect.concat:
			at = s.skipSpace(next + 1)
		case s.code[b.end-1] == '"' && strings.HasPrefix(s.code[next+len(s.prefixAt(next)):], `"`): // strings side by side are one
			at = next
		default:
			return b
		}
	}
	return b
}

// prefixAt is the prefix of the string that starts at some place, if one does.
func (s *source) prefixAt(at int) string {
	const longest = 2
	rest := s.code[at:min(at+longest+1, len(s.code))]
	prefix, _, found := strings.Cut(rest, `"`)
	if !found || strings.Trim(prefix, "fFrRbs$@") != "" {
		return ""
	}
	return prefix
}

func (s *source) skipSpace(at int) int {
	rest := s.code[at:min(at+longestExpression, len(s.code))]
	return at + len(rest) - len(strings.TrimLeft(rest, " \t\r\n\\"))
}

// addLiteral adds a string with its holes, and returns where it ends, with any arguments that format it.
func (s *source) addLiteral(b *built, l literal) (end int) {
	if l.isFilled {
		b.add(l.body, s.dialect.hole().FindAllStringIndex(l.body, -1), func(_ int, mark string) string { return strings.Trim(mark, "#${}") })
		return l.end
	}
	arguments, isFormat := s.formatArguments(l)
	if !isFormat {
		b.text += l.body
		return l.end
	}
	marks := slices.DeleteFunc(formatVerb().FindAllStringIndex(l.body, -1), func(m []int) bool { return l.body[m[1]-1] == '%' })
	b.add(l.body, marks, func(i int, mark string) string {
		switch {
		case mark[0] == '%' && strings.ContainsAny(mark[len(mark)-1:], "dfx"):
			return "0"
		case mark[0] == '{' && mark != "{}":
			return strings.Trim(mark, "{}")
		case i < len(arguments):
			return arguments[i]
		}
		return ""
	})
	return l.end
}

// add appends a string in which some marks stand for values.
func (b *built) add(body string, marks [][]int, valueOf func(i int, mark string) string) {
	var text strings.Builder
	text.WriteString(b.text)
	copied := 0
	for i, mark := range marks {
		text.WriteString(body[copied:mark[0]])
		b.holes = append(b.holes, hole{at: text.Len(), value: valueOf(i, body[mark[0]:mark[1]])})
		copied = mark[1]
	}
	b.text = text.String() + body[copied:]
}

// formatArguments lists the values that a string is formatted with.
func (s *source) formatArguments(l literal) (arguments []string, isFormat bool) {
	if !strings.ContainsAny(l.body, "%{") {
		return nil, false
	}
	limit := min(l.end+longestExpression, len(s.code))
	at := l.end + len(formatSuffix().FindString(s.code[l.end:min(l.end+shortText, limit)]))
	if at == l.end {
		if !formatCall().MatchString(before(s.code, l.start)) {
			return nil, false
		}
		at = s.skipSpace(at) + len(",")
	}
	for at = s.skipSpace(min(at, limit)); at < limit; {
		end := s.operandEnd(at, limit)
		arguments = append(arguments, strings.TrimSpace(s.text[at:end]))
		if end == limit || s.code[end] != ',' {
			break
		}
		at = s.skipSpace(end + 1)
	}
	return arguments, true
}

// operandEnd is where a value ends that is joined to others, or is an argument.
func (s *source) operandEnd(at, limit int) int {
	depth := 0
	for ; at < limit; at++ {
		switch c := s.code[at]; {
		case c == '(' || c == '[' || c == '{':
			depth++
		case depth > 0 && (c == ')' || c == ']' || c == '}'):
			depth--
		case depth == 0 && (c == s.dialect.concat || strings.IndexByte(")]},;\n", c) >= 0):
			return at
		}
	}
	return limit
}
