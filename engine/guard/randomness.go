package guard

import (
	"math"
	"strings"
)

// looksRandom reports whether s is not made of words, as an identifier or a path is.
func looksRandom(s string) bool {
	var inWords, total int
	for _, part := range splitName(s) {
		total += len(part)
		if isPronounceable(part) {
			inWords += len(part)
		}
	}
	return inWords*10 < total*7
}

// isPronounceable guesses whether one part of a name is a word.
func isPronounceable(part string) bool {
	if len(part) < 3 || len(part) > 20 {
		return false
	}
	var vowels, rareLetters, consonantsInARow int
	for _, c := range strings.ToLower(part) {
		consonantsInARow++
		switch c {
		case 'a', 'e', 'i', 'o', 'u', 'y':
			vowels++
			consonantsInARow = 0
		case 'j', 'q', 'x', 'z':
			rareLetters++
		}
		if consonantsInARow > 4 {
			return false
		}
	}
	return vowels*6 >= len(part) && rareLetters < 2
}

// looksGenerated reports whether s looks like the output of a token generator.
func looksGenerated(s string) bool {
	s = window(s, 0)
	if len(s) < 16 || !consistsOf(s, or(isTokenChar, ".=~:|%")) {
		return false
	}
	if !looksRandom(s) || entropy(s) <= 2.5 || isMasked(s) || isNumberedName(s) || isNameOfKeyType(s) {
		return false
	}
	run := len(longestRun(s))
	isLicenceKey := has(s, isUpper) && has(s, isDigit) && !has(s, isLower)
	if run < 10 && !isLicenceKey && !isJumbled(s) {
		return false
	}
	return isLiteral(s) || run >= 20 && !isLocation(s)
}

// isJumbled reports whether capitals, small letters and digits take turns in s about every two characters.
func isJumbled(s string) bool {
	isTimestamp := strings.Count(s, ":") >= 2
	return hasAllThreeClasses(s) && len(splitName(s))*9 >= len(s)*4 && !isTimestamp
}

func hasAllThreeClasses(s string) bool { return has(s, isUpper) && has(s, isLower) && has(s, isDigit) }

// isNumberedName recognises words beside a long number, as in the name of a migration.
func isNumberedName(s string) bool {
	number := longestRun(s)
	return consistsOf(number, isDigit) && !looksRandom(strings.Replace(s, number, "", 1))
}

// isDigest reports whether s has the shape of a hash or a UUID.
func isDigest(s string) bool {
	return len(s) >= 7 && consistsOf(strings.ReplaceAll(s, "-", ""), isHex)
}

// hasLongToken spares ordinary text the search for vendor formats, all of which have a long random run.
func hasLongToken(s string) bool {
	const shortest = 15
	inToken := or(isTokenChar, ":=")
	for s != "" {
		n := prefixLen(s, inToken)
		if n >= shortest && looksRandom(s[:n]) {
			return true
		}
		s = s[max(n, 1):]
	}
	return false
}

// longestRun returns the longest run of letters and digits in s.
func longestRun(s string) string {
	longest := ""
	for s != "" {
		run := leading(s, isAlphanumeric)
		if len(run) > len(longest) {
			longest = run
		}
		s = s[max(len(run), 1):]
	}
	return longest
}

// entropy is Shannon's, in bits for each byte.
func entropy(s string) float64 {
	var counts [256]int
	for i := range len(s) {
		counts[s[i]]++
	}
	bits := 0.0
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(s))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
