package guard

import "strings"

// keywords is a cheap test that spares most text the compiling and running of a pattern.
// "a|b&c|d" asks for one of a and b, and one of c and d.
type keywords string

func (k keywords) occurIn(lower string) bool {
	for group := range strings.SplitSeq(string(k), "&") {
		if !containsAlternative(lower, group) {
			return false
		}
	}
	return true
}

func containsAlternative(lower, group string) bool {
	for word := range strings.SplitSeq(group, "|") {
		if strings.Contains(lower, word) {
			return true
		}
	}
	return false
}
