package guard

import (
	"strings"
	"unicode"
)

// OneLine makes stored text fit inside one line of a brief, a changelog or a terminal.
func OneLine(s string) string {
	isPrintableASCII := !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' })
	if isPrintableASCII && !strings.Contains(s, "  ") { // as nearly all text is
		return strings.TrimSpace(s)
	}
	words := strings.FieldsFunc(s, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return strings.Join(words, " ")
}

// Abridged cuts stored text to some characters, and marks the cut.
func Abridged(s string, maxChars int) string {
	if isLonger(s, maxChars) {
		return firstChars(s, maxChars) + "…"
	}
	return s
}

// isLonger reports whether s has more than n characters.
func isLonger(s string, n int) bool { return len(firstChars(s, n)) < len(s) }

// firstChars returns the first n characters of s.
func firstChars(s string, n int) string {
	if len(s) <= n {
		return s
	}
	count := 0
	for i := range s {
		if count >= n {
			return s[:i]
		}
		count++
	}
	return s
}
