package guard

import (
	"strings"
	"unicode"
)

// windowSize is how many bytes a detector reads ahead to decide on a value. The bound keeps the time linear.
const windowSize = 160

// window returns the text from position i on, up to windowSize bytes.
func window(s string, i int) string { return s[i:min(len(s), i+windowSize)] }

// restOfLine is window, cut at the end of the line.
func restOfLine(s string, i int) string {
	line, _, _ := strings.Cut(window(s, i), "\n")
	return line
}

// lookBehind returns up to n bytes before position i.
func lookBehind(s string, i, n int) string { return s[max(0, i-n):i] }

// A value is a word or a quoted string that stands where a secret might.
type value struct {
	text  string
	start int
	quote string // its closing quote, if it has one
	next  int    // where the text after it starts
}

// bareValue is the value text at position start, without quotes.
func bareValue(text string, start int) value {
	return value{text: text, start: start, next: start + len(text)}
}

func (v value) span(kind string) span {
	return span{start: v.start, end: v.start + len(v.text), kind: kind}
}

// isString reports whether the value is in real quotes, as opposed to Markdown's code and bold marks.
func (v value) isString() bool { return v.quote != "" && v.quote != "`" && v.quote != "**" }

var quotePairs = [...]struct{ opening, closing string }{
	{`\"`, `\"`}, {`"`, `"`}, {`'`, `'`}, {"`", "`"}, {"**", "**"}, {"“", "”"}, {"‘", "’"}, {"«", "»"}, {"「", "」"},
}

// readValue reads the value that starts at s[i], from at most limit bytes.
func readValue(s string, i, limit int) value {
	rest, _, _ := strings.Cut(s[i:min(len(s), i+limit)], "\n")
	for _, pair := range quotePairs {
		inner, isOpened := strings.CutPrefix(rest, pair.opening)
		if !isOpened {
			continue
		}
		start := i + len(pair.opening)
		n := indexUnescaped(inner, pair.closing)
		if n < 0 {
			return bareValue(firstWord(inner), start)
		}
		return value{text: inner[:n], start: start, quote: pair.closing, next: start + n + len(pair.closing)}
	}
	return bareValue(firstWord(rest), i)
}

func indexUnescaped(s, quote string) int {
	for i := 0; i < len(s); i++ {
		if strings.HasPrefix(s[i:], quote) {
			return i
		}
		if s[i] == '\\' {
			i++
		}
	}
	return -1
}

// firstWord returns the unquoted value that s starts with, without the punctuation after it.
func firstWord(s string) string {
	end := strings.IndexFunc(s, endsWord)
	if end >= 0 {
		s = s[:end]
	}
	for i := 1; i < len(s); i++ {
		if startsNextField(s[i:]) {
			return trimPunctuation(s[:i])
		}
	}
	return trimPunctuation(s)
}

func endsWord(r rune) bool {
	const firstWidePunctuation = '\u2010' // dashes, curly quotes and the East Asian scripts come after it
	if r >= firstWidePunctuation {
		return r != '…' && r != '•' && r != '€'
	}
	return unicode.IsSpace(r) || r == '"' || r == '`'
}

// startsNextField reports whether s starts a closing tag, an escaped line break, or the next setting of a connection string or query.
func startsNextField(s string) bool {
	if !startsWith(s, oneOf(";&,")) {
		return strings.HasPrefix(s, "</") || strings.HasPrefix(s, `\n`)
	}
	name := leading(s[1:], or(isLetter, "_"))
	rest := s[1+len(name):]
	if strings.HasPrefix(rest, "=") {
		return len(name) > 1 || name != "" && s[0] == '&' && len(rest) > 2
	}
	// The first word of a name with a space, as in ";User Id=".
	return s[0] == ';' && rest == "" && len(name) > 2 && isUpper(name[0]) && consistsOf(name[1:], isLower)
}

func trimPunctuation(word string) string {
	if strings.HasSuffix(word, "...") {
		return word
	}
	return strings.TrimRight(word, `.,;:?)]}'\`)
}

// unquote returns the value s[start:end] without its quotes or the punctuation of the sentence around it.
func unquote(s string, start, end int) value {
	v := readValue(s, start, end-start)
	switch {
	case v.quote != "":
		return v
	case strings.HasPrefix(s[end:], "@"): // a password in a URL ends exactly here
		return bareValue(s[start:end], start)
	}
	return bareValue(trimPunctuation(s[start:end]), start)
}
