package guard

import "strings"

const markerOpen = "[REDACTED:"

// marker is the text that replaces a secret.
func marker(kind string) string { return markerOpen + kind + "]" }

// markerLen returns the length of the marker that s starts with, or 0.
func markerLen(s string) int {
	// These bounds keep a token from being carried in as a kind.
	const longestKind, longestWord = 48, 14
	rest, ok := strings.CutPrefix(s, markerOpen)
	if !ok {
		return 0
	}
	kind := leading(rest, func(c byte) bool { return isLower(c) || isDigit(c) || c == '-' })
	if len(kind) > longestKind || len(longestRun(kind)) > longestWord || !strings.HasPrefix(rest[len(kind):], "]") {
		return 0
	}
	return len(marker(kind))
}

// hiddenByte stands in for each byte of a marker. Clean text cannot hold it.
const hiddenByte = "\x00"

// hideMarkers blanks the markers in s, so that "password" in one is not read as a label. Positions stay as they are.
func hideMarkers(s string) string {
	if !strings.Contains(s, markerOpen) {
		return s
	}
	var out strings.Builder
	for {
		i := strings.Index(s, markerOpen)
		if i < 0 {
			out.WriteString(s)
			return out.String()
		}
		n := markerLen(s[i:])
		if n == 0 {
			out.WriteString(s[:i+1])
			s = s[i+1:]
			continue
		}
		out.WriteString(s[:i])
		out.WriteString(strings.Repeat(hiddenByte, n))
		s = s[i+n:]
	}
}

// dropCutMarker returns kept, which is the start of whole, without a marker that the cut went through.
func dropCutMarker(kept, whole string) string {
	i := strings.LastIndexByte(kept, '[')
	if i >= 0 && i+markerLen(whole[i:]) > len(kept) {
		return kept[:i]
	}
	return kept
}
