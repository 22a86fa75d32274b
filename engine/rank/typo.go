package rank

import (
	"math/bits"

	"github.com/agnivade/levenshtein"
)

// isTypo allows one wrong, missing, extra or swapped letter, and two in a long word.
// Short words lie close together, so among them only a swap counts.
func isTypo(typed, word string) bool {
	if len(typed) > len(word)+2 || len(word) > len(typed)+2 {
		return false
	}
	allowed := 1
	switch {
	case max(len(typed), len(word)) < 5, len(typed) == 5 && len(word) == 5:
		allowed = 0
	case min(len(typed), len(word)) >= 9:
		allowed = 2
	}
	if strayLetters(typed, word) > 2*allowed {
		return false
	}
	return isSwap(typed, word) || levenshtein.ComputeDistance(typed, word) <= allowed
}

// strayLetters counts the letters that only one of two words has: a cheap bound on their distance.
func strayLetters(a, b string) int {
	var inA, inB uint64
	for _, r := range a {
		inA |= 1 << (r % 64)
	}
	for _, r := range b {
		inB |= 1 << (r % 64)
	}
	return bits.OnesCount64(inA ^ inB)
}

// isSwap reports whether two words differ only in the order of two neighbouring letters.
func isSwap(a, b string) bool {
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	return len(a) == len(b) && i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
}
