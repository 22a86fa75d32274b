package claim

import (
	"slices"
	"strings"
)

// Repeats reports whether a text adds nothing to another, which has the same words in a row and denies no more or less.
func Repeats(text, other string) bool {
	own := outlineOf(readWords(text))
	theirs := outlineOf(readWords(other))
	sameMood := own.negations == theirs.negations && strings.Contains(text, "?") == strings.Contains(other, "?")
	if !sameMood || !KeepsSpelling(text, other) {
		return false
	}

	lastStart := len(theirs.terms) - len(own.terms)
	if own.negations > 0 { // "no tests need it" says more than "not all tests need it"
		lastStart = min(lastStart, 0)
	}
	for start := 0; start <= lastStart; start++ {
		if slices.EqualFunc(own.terms, theirs.terms[start:start+len(own.terms)], word.isSame) {
			return true
		}
	}
	return false
}
