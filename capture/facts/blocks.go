package facts

import (
	"slices"
	"strings"

	"mesh/engine/lazy"
)

// blocks skips fenced code, comments, and what a host wraps in tags.
type blocks struct {
	until string // what ends the block that is being skipped
}

var openingTag = lazy.Regexp(`^<([A-Za-z][\w-]*)(?: [^>]*)?>`)

// outside returns the part of a line that is in no fence, comment or tag.
func (b *blocks) outside(line string) string {
	for line != "" {
		switch {
		case strings.HasPrefix(b.until, "<") || b.until == "-->": // in a tag or a comment
			_, rest, found := strings.Cut(line, b.until)
			line = strings.TrimSpace(rest)
			if found {
				b.until = ""
			}
		case b.until != "": // in a fence
			if strings.HasPrefix(line, b.until) && strings.Trim(line, "`~") == "" {
				b.until = ""
			}
			return ""
		case strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"):
			if info := strings.TrimLeft(line, line[:1]); !strings.Contains(info, "```") {
				b.until = line[:len(line)-len(info)]
			}
			return ""
		case strings.HasPrefix(line, "<!-- mesh:begin"):
			b.until = "<!-- mesh:end -->"
		case strings.HasPrefix(line, "<!--"):
			b.until = "-->"
		case line[0] == '<':
			tag := openingTag().FindStringSubmatch(line)
			if tag == nil || strings.HasSuffix(tag[0], "/>") || slices.Contains([]string{"br", "hr", "img"}, tag[1]) {
				return ""
			}
			b.until = "</" + tag[1] + ">"
		default:
			return line
		}
	}
	return ""
}
