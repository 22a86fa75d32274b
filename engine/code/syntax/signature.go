package syntax

import (
	"cmp"
	"strings"
)

const (
	maxSignatureBytes = 400
	maxHeaderBytes    = 2 * maxSignatureBytes // of source that is read for one, since its white space shrinks
)

// signature is a definition up to its body or value, without decorators and comments.
func (x *extractor) signature(def node, f *fact, name node) string {
	from := x.headerStart(def)
	end := x.end(def)
	if body := cmp.Or(f.parts[bodyPart], f.parts[valuePart]); body > name {
		end = x.start(body)
	}

	text := ""
	for n := def + 1; n < x.after(def) && x.start(n) < min(end, from+maxHeaderBytes); n++ {
		leftOut := n == f.parts[bodyPart] || x.has(n, isComment) || n < name && x.has(n, decorates)
		if !leftOut {
			continue
		}
		if kept := x.source[from:x.start(n)]; strings.TrimSpace(kept) != "" { // not the indentation of each line of a long comment
			text += kept
		}
		from = x.end(n)
		if len(text) > maxHeaderBytes {
			end = from // what follows may be more comments
			break
		}
		n = x.after(n) - 1 // past its descendants
	}
	text += clip(x.source[from:max(from, end)], maxHeaderBytes)
	return strings.TrimRight(clip(oneLine(text), maxSignatureBytes), " :;={,\\")
}

// headerStart is where a definition starts, with any macro before it on its line that was blanked out.
func (x *extractor) headerStart(def node) int32 {
	start := x.start(def)
	near := max(0, start-maxSignatureBytes)
	before := strings.TrimRight(x.code[near:start], " \t")
	if before == "" || strings.HasSuffix(before, "\n") {
		return near + int32(len(before))
	}
	return start
}
