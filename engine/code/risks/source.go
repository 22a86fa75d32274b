package risks

import (
	"slices"
	"strings"
)

// source is a file, split into its code and its strings.
type source struct {
	dialect  dialect
	text     string
	code     string    // the text with each comment blanked, and each string a run of double quotes
	literals []literal // in order
	lines    []int     // where each starts
}

// literal is a string in the code.
type literal struct {
	start, end int // with its quotes
	body       string
	quote      byte
	prefix     string // the word that it follows at once: Python's f, or the tag of a template
	isFilled   bool
}

func read(text string, d dialect) *source {
	s := &source{dialect: d, text: text}
	at := 0
	for line := range strings.Lines(text) {
		s.lines = append(s.lines, at)
		at += len(line)
	}

	code := []byte(text)
	unclosed := map[string]bool{} // the heredocs that have no end, which is looked for only once
	for at := 0; at < len(text); {
		filler := byte(' ')
		end := s.commentEnd(at)
		if l, found := s.literalAt(at, unclosed); found {
			s.literals = append(s.literals, l)
			filler = '"'
			end = l.end
		}
		for i := at; i < end; i++ {
			code[i] = filler
		}
		at = max(end, at+1)
	}
	s.code = string(code)
	return s
}

// commentEnd is where the comment at some place ends, or that place if none starts there.
func (s *source) commentEnd(at int) int {
	rest := s.text[at:]
	startsWord := at == 0 || s.text[at-1] <= ' '
	switch {
	case s.dialect.hashComments && rest[0] == '#' && startsWord, s.dialect.slashComments && strings.HasPrefix(rest, "//"):
		line, _, _ := strings.Cut(rest, "\n")
		return at + len(line)
	case s.dialect.slashComments && strings.HasPrefix(rest, "/*"):
		comment, _, _ := strings.Cut(rest[len("/*"):], "*/")
		return min(at+len(comment)+len("/**/"), len(s.text))
	}
	return at
}

func (s *source) literalAt(at int, unclosed map[string]bool) (literal, bool) {
	d := &s.dialect
	mark := s.text[at]
	if mark == '<' && d.heredoc != nil {
		return s.heredocAt(at, unclosed)
	}
	isEscaped := at > 0 && s.text[at-1] == '\\' // as in a regular expression
	if strings.IndexByte(d.quotes, mark) < 0 || isEscaped {
		return literal{}, false
	}

	quote := s.text[at : at+1]
	if triple := strings.Repeat(quote, 3); mark != '`' && strings.HasPrefix(s.text[at:], triple) {
		quote = triple
	}
	rest := s.text[at+len(quote):]
	length := d.bodyLength(rest, quote)
	if length < 0 { // an apostrophe
		return literal{}, false
	}
	l := literal{start: at, end: at + length + 2*len(quote), body: rest[:length], quote: mark, prefix: wordBefore(s.text, at)}
	asksToBeFilled := d.fills == "" && strings.ContainsAny(l.prefix, "fF$")
	l.isFilled = d.hole != nil && (asksToBeFilled || strings.Contains(d.fills, quote[:1]))
	return l, true
}

// bodyLength is how far it is to the closing quote, or -1 if there is none.
func (d *dialect) bodyLength(rest, quote string) int {
	spansLines := len(quote) > 1 || strings.Contains(d.multiline, quote)
	hasEscapes := !strings.Contains(d.raw, quote)
	for i := 0; i < len(rest); i++ {
		switch {
		case strings.HasPrefix(rest[i:], quote):
			return i
		case rest[i] == '\\' && hasEscapes:
			i++
		case rest[i] == '\n' && !spansLines:
			return -1
		}
	}
	return -1
}

func (s *source) heredocAt(at int, unclosed map[string]bool) (literal, bool) {
	const mostUnclosed = 8
	if !strings.HasPrefix(s.text[at:], "<<") || len(unclosed) > mostUnclosed {
		return literal{}, false
	}
	opening := s.dialect.heredoc().FindStringSubmatch(s.text[at:min(at+shortText, len(s.text))])
	if opening == nil || unclosed[opening[2]] {
		return literal{}, false
	}
	_, body, _ := strings.Cut(s.text[at:], "\n")
	length := 0
	for line := range strings.Lines(body) {
		if after, closes := strings.CutPrefix(strings.TrimLeft(line, " \t"), opening[2]); closes {
			end := len(s.text) - len(body) + length + len(line) - len(after)
			return literal{start: at, end: end, body: body[:length], quote: '<', isFilled: opening[1] != "'"}, true
		}
		length += len(line)
	}
	unclosed[opening[2]] = true
	return literal{}, false
}

// shortText bounds each look at what lies around a place, so that a file's time grows only with its length.
const shortText = 200

func before(text string, at int) string { return text[max(0, at-shortText):at] }

// lineBefore is the part of a place's line that comes before it.
func lineBefore(text string, at int) string {
	start := before(text, at)
	return start[strings.LastIndexByte(start, '\n')+1:]
}

func wordBefore(text string, at int) string {
	start := before(text, at)
	return start[len(strings.TrimRightFunc(start, isNamePart)):]
}

func isNamePart(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '$' || r == '@'
}

// literalAround finds the string that holds a place.
func (s *source) literalAround(at int) (literal, bool) {
	i, _ := slices.BinarySearchFunc(s.literals, at+1, func(l literal, end int) int { return l.end - end })
	if i == len(s.literals) || s.literals[i].start > at {
		return literal{}, false
	}
	return s.literals[i], true
}

// isComment reports whether a place that is no space lies in a comment.
func (s *source) isComment(at int) bool { return s.code[at] == ' ' }

func (s *source) finding(rule Rule, start, end int) Finding {
	first, _ := slices.BinarySearch(s.lines, start+1)
	last, _ := slices.BinarySearch(s.lines, end)
	return Finding{Rule: rule, Line: first, EndLine: max(first, last)}
}
