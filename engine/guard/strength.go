package guard

import (
	"slices"
	"strings"

	"mesh/engine/lazy"
)

// generated reports whether s looks like the output of a token generator.
func generated(s string) bool {
	s = s[:min(len(s), judged)]
	return len(s) >= 16 && all(s, func(c byte) bool { return tokenChar(c) || oneOf(".=~:|%")(c) }) && opaque(s) && entropy(s) > 2.5 &&
		(len(longestRun(s)) >= 10 || !has(s, small) && has(s, upper) && has(s, digit)) && !masked(s) &&
		!numberedName(s) && (literal(s) || len(longestRun(s)) >= 20 && !location(s))
}

// numberedName recognises words beside a long number, as in the name of a migration.
func numberedName(s string) bool {
	number := longestRun(s)
	return all(number, digit) && !opaque(strings.Replace(s, number, "", 1))
}

// mixed reports whether s mixes letters with digits or symbols, as passwords do and words do not.
func mixed(s string) bool {
	s = s[:min(len(s), judged)]
	if len(s) < 5 || !has(s, letter) || !literal(s) || reference().MatchString(s) {
		return false
	}
	if has(strings.TrimRight(s, "!"), oneOf("!@#$%^&*")) {
		return true
	}
	if digit(s[0]) && quantity().MatchString(s) {
		return false
	}
	return slices.ContainsFunc(strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune("-_/+,", r) }), func(piece string) bool {
		return has(piece, digit) && !technical(piece) && (len(piece) > 1 || !small(s[0]))
	})
}

// unmistakable reports whether s could hardly be anything but a password or a token.
func unmistakable(s string) bool {
	if len(s) < 8 || !has(s, upper) || !has(s, small) || !has(s, digit) || !mixed(s) || has(s, oneOf("=:(")) {
		return false
	}
	if has(s, oneOf("!@#$%^&*")) {
		return true
	}
	words := parts(s)
	for i := 1; i < len(words); i++ {
		if len(words[i-1]) >= 3 && technical(words[i-1]+words[i]) { // PBKDF2WithHmacSHA256
			return false
		}
	}
	return all(s, alphanumeric) && opaque(s) && len(words) > 4
}

var (
	// An e-mail address, a ticket, or a package and its version.
	reference = lazy.Regexp(`^(?:[\w.+-]+@(?:[\w-]+\.)+[a-z]{2,}|[A-Z]{2,6}-\d+|[\w-]+@v?\d+\.[\d.]+)$`)
	quantity  = lazy.Regexp(`^[\d.+-]+(?:(?i:char|bit|byte|digit|day|hour|min|sec|word|round|plus|to|or)[\w-]*|[kKMG]?i?[Bb]|m?s|[dhmx]|st|nd|rd|th)$`)
)
