package guard

import (
	"slices"
	"strings"
)

// findWrapped finds the secrets that run over a line break. It searches a copy of s without
// the breaks that seem to fall inside a token.
func findWrapped(s string) []span {
	joined := joinWrappedLines(s)
	var found []span
	for _, f := range findPlain(joined.text) {
		seamsBeforeStart, _ := slices.BinarySearch(joined.seams, f.start+1)
		seamsBeforeEnd, _ := slices.BinarySearch(joined.seams, f.end)
		if seamsBeforeStart == seamsBeforeEnd {
			continue // it is on one line, where findPlain sees it anyway
		}
		if seamsBeforeStart > 0 {
			f.start += joined.removed[seamsBeforeStart-1]
		}
		f.end += joined.removed[seamsBeforeEnd-1]
		found = append(found, f)
	}
	return found
}

// joinedText is text from which line breaks were removed.
type joinedText struct {
	text    string
	seams   []int // the positions in text where a break was
	removed []int // for each seam, how many bytes were removed up to and at it
}

// joinWrappedLines returns the zero value if no token in s seems to be wrapped.
func joinWrappedLines(s string) joinedText {
	var joined joinedText
	var out strings.Builder
	copied := 0
	for i := range len(s) {
		if s[i] != '\n' {
			continue
		}
		start, end := lineBreakAround(s, i)
		if start <= copied || !continuesToken(s[copied:start], s[end:]) {
			continue
		}
		out.WriteString(s[copied:start])
		joined.seams = append(joined.seams, out.Len())
		joined.removed = append(joined.removed, end-out.Len())
		copied = end
	}
	if copied > 0 {
		joined.text = out.String() + s[copied:]
	}
	return joined
}

// lineBreakAround widens the break at s[i] by what may come with it: a backslash, an indent, a quote or comment sign, or string concatenation.
func lineBreakAround(s string, i int) (start, end int) {
	start = i - suffixLen(s[:i], oneOf(" \t\\\"'+"))
	start += prefixLen(s[start:], oneOf("+")) // a plus right after the token is base64
	end = i + 1 + prefixLen(s[i+1:], oneOf(" \t>#\"'"))
	return start, end
}

// continuesToken guesses whether after starts with the rest of a token that before ends with.
func continuesToken(before, after string) bool {
	first := trailing(before, or(isTokenChar, "."))
	second := leading(after, isTokenChar)
	endsSentence := strings.HasSuffix(first, ".") && len(second) < 20
	if len(first) < 3 || len(second) < 4 || len(first)+len(second) < 20 || endsSentence || startsAssignment(after[len(second):]) {
		return false
	}
	if isDigest(second) {
		return consistsOf(first[len(first)-3:], isHex) || len(second) >= 12 && len(second) < 32
	}
	if hasTokenPrefix(after) {
		return false // another token
	}
	if hasTokenPrefix(first) && len(first) < 20 && has(second[1:], isUpper) {
		return true // the first part is too short to be whole
	}
	if len(second) >= 12 {
		return looksRandom(second) || consistsOf(second, isAlphanumeric) && has(second, isDigit)
	}
	isMixedCase := has(second[1:], isUpper) && has(second, isLower)
	return looksRandom(second) && (has(second, isDigit) || isMixedCase)
}

// startsAssignment tells ": value" and "=value" from base64's padding.
func startsAssignment(s string) bool {
	return strings.HasPrefix(s, ":") || strings.HasPrefix(s, "=") && startsWith(s[1:], or(isTokenChar, `"'$`))
}
