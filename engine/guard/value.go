package guard

import (
	"strings"
	"unicode"
)

// judged is as much of a value as is looked at to decide on it, which keeps the time linear.
const judged = 160

// A value is a word or a quoted string that stands where a secret might.
type value struct {
	text  string
	start int
	quote string // its closing quote, if it has one
	next  int    // where the text after it starts
}

func (v value) as(kind string) secret { return secret{v.start, v.start + len(v.text), kind} }

// inQuotes is false of Markdown's code and bold marks.
func (v value) inQuotes() bool { return v.quote != "" && v.quote != "`" && v.quote != "**" }

var quotes = [][2]string{{`\"`, `\"`}, {`"`, `"`}, {`'`, `'`}, {"`", "`"}, {"**", "**"}, {"“", "”"}, {"‘", "’"}, {"«", "»"}, {"「", "」"}}

// valueAt reads the value that starts at s[i], from at most limit bytes.
func valueAt(s string, i, limit int) value {
	rest, _, _ := strings.Cut(s[i:min(len(s), i+limit)], "\n")
	for _, q := range quotes {
		if inner, ok := strings.CutPrefix(rest, q[0]); ok {
			if n := closingQuote(inner, q[1]); n >= 0 {
				return value{inner[:n], i + len(q[0]), q[1], i + len(q[0]) + n + len(q[1])}
			}
			rest, i = inner, i+len(q[0])
			break
		}
	}
	n := strings.IndexFunc(rest+" ", func(r rune) bool {
		return unicode.IsSpace(r) || r == '"' || r == '`' || r >= 0x2010 && r != '…' && r != '•' && r != '€'
	})
	word := rest[:n]
	for j := 1; j < len(word); j++ {
		if endsValue(word[j:]) {
			word = word[:j]
		}
	}
	word = trimPunctuation(word)
	return value{word, i, "", i + len(word)}
}

func closingQuote(s, quote string) int {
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

// endsValue reports whether s starts a closing tag, an escaped line break, or the next setting of a connection string or query.
func endsValue(s string) bool {
	if oneOf(";&,")(s[0]) {
		n := prefixLen(s[1:], func(c byte) bool { return letter(c) || c == '_' })
		return n > 1 && strings.HasPrefix(s[1+n:], "=") || s[0] == ';' && n == len(s)-1 && n > 2 && upper(s[1]) && all(s[2:], small)
	}
	return strings.HasPrefix(s, "</") || strings.HasPrefix(s, `\n`)
}

func trimPunctuation(word string) string {
	if strings.HasSuffix(word, "...") {
		return word
	}
	return strings.TrimRight(word, `.,;:?)]}'\`)
}

// unquoted is the value s[start:end] without its quotes or the punctuation of the sentence around it.
func unquoted(s string, start, end int) value {
	if v := valueAt(s, start, end-start); v.quote != "" {
		return v
	}
	if strings.HasPrefix(s[end:], "@") {
		return value{text: s[start:end], start: start}
	}
	return value{text: trimPunctuation(s[start:end]), start: start}
}
