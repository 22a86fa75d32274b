// Package identifier recognises the names of code in ordinary text.
package identifier

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsPart reports whether a character can be part of an identifier.
func IsPart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// Last is the end of a qualified name: the Close of Server.Close.
func Last(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// Occurs reports whether text has a word, other than inside a longer one.
func Occurs(text, word string) bool { return Index(text, word) >= 0 }

// Index is where text first has a word, other than inside a longer one, or -1.
func Index(text, word string) int {
	for from := 0; word != ""; from++ {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		from += at
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		after, _ := utf8.DecodeRuneInString(text[from+len(word):])
		if !IsPart(before) && !IsPart(after) {
			return from
		}
	}
	return -1
}

// LooksLikeCode reports whether a word is spelled as no ordinary word is, like max_size, parseURL or os.Open.
func LooksLikeCode(word string) bool {
	if word == "e.g" || word == "i.e" {
		return false
	}
	_, size := utf8.DecodeRuneInString(word)
	return strings.ContainsAny(word, "_.0123456789") || strings.ContainsFunc(word[size:], unicode.IsUpper)
}

// IsAcronym reports whether a word is all capitals.
func IsAcronym(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsUpper(r) })
}
