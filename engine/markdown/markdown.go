// Package markdown puts stored text into the Markdown that Mesh writes, and reads the marks in other people's.
package markdown

import (
	"strings"

	"mesh/engine/guard"
)

// The pairs that change nothing keep comparisons such as "a < b" readable.
var escaper = strings.NewReplacer("< ", "< ", "<=", "<=", "<", "&lt;", "](", `]\(`)

// Inline makes text safe in the middle of a line: it cannot start a new line, open or
// close a tag, or become a link or image. Code spans stay as they are, but for closing
// tags, which could end the frame that a host puts around a brief.
func Inline(text string) string {
	text = guard.OneLine(text)
	if !strings.ContainsAny(text, "<]`") {
		return text
	}

	// Every second piece is code if the backticks are single, paired and unescaped. Otherwise they are escaped, and none is.
	pieces := strings.Split(text, "`")
	plainSpans := len(pieces)%2 == 1 && !strings.Contains(text, "``") && !strings.Contains(text, "\\`")

	var out strings.Builder
	for i, piece := range pieces {
		switch {
		case i > 0 && plainSpans:
			out.WriteString("`")
		case i > 0:
			out.WriteString("&#96;")
		}
		if plainSpans && i%2 == 1 {
			out.WriteString(strings.ReplaceAll(piece, "</", `<\/`))
		} else {
			out.WriteString(escaper.Replace(piece))
		}
	}
	return out.String()
}
