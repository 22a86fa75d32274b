package guard

import (
	"slices"
	"strings"
)

// A charClass is a set of bytes. The detectors work on bytes, since the syntax around a secret is ASCII.
type charClass func(byte) bool

func isDigit(c byte) bool        { return c >= '0' && c <= '9' }
func isUpper(c byte) bool        { return c >= 'A' && c <= 'Z' }
func isLower(c byte) bool        { return c >= 'a' && c <= 'z' }
func isLetter(c byte) bool       { return isUpper(c) || isLower(c) }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }
func isHex(c byte) bool          { return isDigit(c) || c >= 'a' && c <= 'f' || c >= 'A' && c <= 'F' }
func isBlank(c byte) bool        { return c == ' ' || c == '\t' }
func isVisible(c byte) bool      { return c > ' ' }
func isWordChar(c byte) bool     { return isAlphanumeric(c) || c == '_' }
func isNameChar(c byte) bool     { return isWordChar(c) || c == '-' }
func isTokenChar(c byte) bool    { return isNameChar(c) || c == '+' || c == '/' }

// oneOf is the class of the bytes in set.
func oneOf(set string) charClass {
	return func(c byte) bool { return strings.IndexByte(set, c) >= 0 }
}

// or adds the bytes in set to a class.
func or(class charClass, set string) charClass {
	return func(c byte) bool { return class(c) || strings.IndexByte(set, c) >= 0 }
}

// prefixLen counts the bytes of a class that s starts with.
func prefixLen(s string, class charClass) int {
	n := 0
	for n < len(s) && class(s[n]) {
		n++
	}
	return n
}

// suffixLen counts the bytes of a class that s ends with.
func suffixLen(s string, class charClass) int {
	n := 0
	for n < len(s) && class(s[len(s)-1-n]) {
		n++
	}
	return n
}

// leading returns the bytes of a class that s starts with.
func leading(s string, class charClass) string { return s[:prefixLen(s, class)] }

// trailing returns the bytes of a class that s ends with.
func trailing(s string, class charClass) string { return s[len(s)-suffixLen(s, class):] }

func startsWith(s string, class charClass) bool { return s != "" && class(s[0]) }
func endsWith(s string, class charClass) bool   { return s != "" && class(s[len(s)-1]) }

// consistsOf reports whether s has bytes of the class and no others.
func consistsOf(s string, class charClass) bool { return s != "" && prefixLen(s, class) == len(s) }

// has reports whether s has a byte of the class.
func has(s string, class charClass) bool {
	for i := range len(s) {
		if class(s[i]) {
			return true
		}
	}
	return false
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

func hasAnySuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

// splitAt splits s at each of the separators, and drops the empty pieces.
func splitAt(s, separators string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(separators, r) })
}

// skipBlanks returns the first position from i on that holds no space or tab.
func skipBlanks(s string, i int) int { return i + prefixLen(s[i:], isBlank) }

// asciiLower keeps every byte offset, which strings.ToLower does not.
func asciiLower(s string) string {
	lower := []byte(s)
	for i, c := range lower {
		if isUpper(c) {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}
