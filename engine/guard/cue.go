package guard

import (
	"strings"
)

// A cue is a cheap test that spares most text the compiling and running of a pattern.
// "a|b&c|d" asks for one of a and b, and one of c and d.
type cue string

func (c cue) in(lower string) bool {
groups:
	for group := range strings.SplitSeq(string(c), "&") {
		for word := range strings.SplitSeq(group, "|") {
			if strings.Contains(lower, word) {
				continue groups
			}
		}
		return false
	}
	return true
}
