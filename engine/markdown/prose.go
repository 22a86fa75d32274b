package markdown

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// ProseLines gives the lines of a text that lie outside its fenced code, without the space around them.
func ProseLines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		inCode := false
		for line := range strings.Lines(text) {
			line = strings.TrimSpace(line)
			isFence := (strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")) && !strings.Contains(strings.TrimLeft(line, "`"), "`")
			if isFence {
				inCode = !inCode
			} else if !inCode && !yield(line) {
				return
			}
		}
	}
}

// Sentences splits a line after each stop that lies outside a code span.
func Sentences(line string) (sentences []string) {
	start := 0
	masked := MaskCode(line)
	for i, r := range masked {
		end := i + utf8.RuneLen(r)
		isStop := strings.ContainsRune("。！？", r) || strings.ContainsRune(".!?", r) && strings.HasPrefix(masked[end:], " ")
		if isStop && !endsInFalseStop(masked[start:end]) {
			sentences = append(sentences, strings.TrimSpace(line[start:end]))
			start = end
		}
	}
	if rest := strings.TrimSpace(line[start:]); rest != "" {
		sentences = append(sentences, rest)
	}
	return sentences
}

// endsInFalseStop finds an abbreviation, or a dot or a wildcard that is part of a path.
func endsInFalseStop(text string) bool {
	ends := []string{"e.g.", "i.e.", " vs.", " .", " ..", "/.", "/..", "/...", ".?", "/?", "??"}
	return slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix(text, end) })
}
