package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaskCode puts an "x" in the place of each byte of each code span, so that a search of the result finds only what is outside them.
func MaskCode(text string) string {
	if !strings.Contains(text, "`") {
		return text
	}
	masked := []byte(text)
	for start := 0; start < len(text); {
		ticks := backticksAt(text, start)
		end := spanEnd(text, start+ticks, ticks)
		if end < 0 {
			start += max(ticks, 1)
			continue
		}
		for ; start < end; start++ {
			masked[start] = 'x'
		}
	}
	return string(masked)
}

func backticksAt(text string, i int) int { return len(text[i:]) - len(strings.TrimLeft(text[i:], "`")) }

// spanEnd is the index after the next run of exactly so many backticks, or -1.
func spanEnd(text string, from, ticks int) int {
	for i := from; ticks > 0 && i < len(text); {
		run := backticksAt(text, i)
		if run == ticks {
			return i + run
		}
		i += max(run, 1)
	}
	return -1
}

// WithoutBold drops the pairs of "**" that stand around words. Those of a glob, a power or **kwargs stay.
func WithoutBold(text string) string {
	if !strings.Contains(text, "**") {
		return text
	}
	var plain strings.Builder
	masked := MaskCode(text)
	copied, open := 0, -1
	for i := 0; i < len(masked)-1; i++ {
		if masked[i:i+2] != "**" {
			continue
		}
		before, after := masked[:i], masked[i+2:]
		switch {
		case opensBold(before, after):
			open = i
		case open >= 0 && closesBold(before, after):
			plain.WriteString(text[copied:open] + text[open+2:i])
			copied = i + 2
			open = -1
		}
	}
	return plain.String() + text[copied:]
}

func opensBold(before, after string) bool {
	first, _ := utf8.DecodeRuneInString(after)
	startsWord := before == "" || strings.HasSuffix(before, " ")
	return startsWord && (unicode.IsLetter(first) || unicode.IsDigit(first))
}

func closesBold(before, after string) bool {
	if strings.ContainsAny(before[len(before)-1:], " /*") {
		return false
	}
	after = strings.TrimLeft(after, ".,:;!?)")
	return after == "" || after[0] == ' '
}

// BoldLine returns the text of a line that is bold from end to end. A glob such as **/dist/** is not, nor a name such as __init__.
func BoldLine(line string) (string, bool) {
	for _, mark := range []string{"***", "**", "__"} {
		inner, opened := strings.CutPrefix(line, mark)
		inner, closed := strings.CutSuffix(inner, mark)
		if !opened || !closed || strings.Contains(inner, mark) {
			continue
		}
		isGlob := strings.HasSuffix(inner, "/") || strings.HasPrefix(inner, "/") && strings.Contains(inner, "*")
		hasOneCase := inner == strings.ToLower(inner) != (inner == strings.ToUpper(inner))
		isName := mark == "__" && hasOneCase && !strings.Contains(inner, " ")
		return inner, !isGlob && !isName
	}
	return "", false
}
