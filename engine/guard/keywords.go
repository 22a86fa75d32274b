package guard

import (
	"slices"
	"strings"
)

// keywords is a cheap test that spares most text the compiling and running of a pattern.
// "a|b&c|d" asks for one of a and b, and one of c and d.
type keywords string

// keywordGroups is keywords once they are split. Each group has alternatives.
type keywordGroups [][]string

func (k keywords) split() keywordGroups {
	var groups keywordGroups
	for group := range strings.SplitSeq(string(k), "&") {
		groups = append(groups, strings.Split(group, "|"))
	}
	return groups
}

func (groups keywordGroups) occurIn(lower *haystack) bool {
	for _, alternatives := range groups {
		if !lower.hasAny(alternatives) {
			return false
		}
	}
	return true
}

// A haystack is a text in which hundreds of words are looked for. It has a bit for the hash of each three bytes
// in a row, which rules most words out without a search.
type haystack struct {
	text    string
	triples [1 << tripleHashBits / 64]uint64
}

const tripleHashBits = 13

// bitOfTriple is the place in a haystack's bits of the three bytes that s starts with.
func bitOfTriple(s string) (index uint32, bit uint64) {
	const goldenRatio = 0x9E3779B1
	triple := uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16
	hash := triple * goldenRatio >> (32 - tripleHashBits)
	return hash / 64, 1 << (hash % 64)
}

func haystackOf(text string) (h haystack) {
	h.text = text
	for rest := text; len(rest) >= 3; rest = rest[1:] {
		index, bit := bitOfTriple(rest)
		h.triples[index] |= bit
	}
	return h
}

func (h *haystack) has(word string) bool {
	for rest := word; len(rest) >= 3; rest = rest[1:] {
		if index, bit := bitOfTriple(rest); h.triples[index]&bit == 0 {
			return false
		}
	}
	return strings.Contains(h.text, word)
}

func (h *haystack) hasAny(words []string) bool { return slices.ContainsFunc(words, h.has) }
