package syntax

import "strings"

const maxDocBytes = 4000

// comment is the latest run of comments on lines of their own.
type comment struct {
	start, end int32
	until      int32 // the last line that a definition may start on to take it
	leading    bool  // no code comes before it
}

// addComment adds a comment to the latest run, or starts a new run with it.
func (x *extractor) addComment(n node) {
	if x.line(n) <= x.pending.until {
		x.pending.until = x.lastLine(n) + 1
	}
	before := strings.TrimRight(x.source[:x.start(n)], " \t")
	followsCode := before != "" && !strings.HasSuffix(before, "\n")
	if followsCode || strings.HasPrefix(x.text(n), "#!") {
		return
	}

	c := &x.comment
	gap := x.source[c.end:x.start(n)]
	onlySpace := strings.TrimSpace(gap) == ""
	onNextLine := onlySpace && x.line(n) == c.until
	sameKind := !strings.HasPrefix(x.text(n), "/*") && x.isInnerDoc(c.start) == x.isInnerDoc(x.start(n))
	if !onNextLine || !sameKind {
		leading := onlySpace && c.leading
		if c.end == 0 { // the file's first comment
			leading = onlySpace || isOpeningLine(gap)
		}
		x.flushComment()
		*c = comment{start: x.start(n), leading: leading}
	}
	c.end = x.end(n)
	c.until = x.lastLine(n) + 1
}

// isOpeningLine reports whether text is only a #! or <?php line.
func isOpeningLine(text string) bool {
	_, rest, _ := strings.Cut(text, "\n")
	return (strings.HasPrefix(text, "#!") || strings.HasPrefix(text, "<?")) && strings.TrimSpace(rest) == ""
}

// isInnerDoc reports whether the comment at an offset is Rust's //! or /*!, which documents the module around it.
func (x *extractor) isInnerDoc(offset int32) bool {
	rest := x.source[offset:]
	return x.language.name == "Rust" && (strings.HasPrefix(rest, "//!") || strings.HasPrefix(rest, "/*!"))
}

// flushComment gives the file a comment at its top that no definition took, unless that is a licence or an editor's settings.
func (x *extractor) flushComment() {
	file := &x.file.Defs[0]
	if !x.comment.leading || file.Doc != "" {
		return
	}
	text := clip(x.source[x.comment.start:x.comment.end], maxDocBytes)
	lower := strings.ToLower(text)
	if !strings.Contains(lower, "copyright") && !strings.Contains(lower, "license") && !strings.Contains(lower, "-*-") {
		file.Doc = cleanComment(text)
	}
}

// extendComment lets a comment reach past a decorator.
func (x *extractor) extendComment(decorator node) {
	if x.line(decorator) <= x.comment.until {
		x.comment.until = x.lastLine(decorator) + 1
	}
}

// takeComment returns the doc comment just above a definition, which no other can then take.
func (x *extractor) takeComment(def node) string {
	c := &x.comment
	if x.line(def) > c.until || x.isInnerDoc(c.start) {
		return ""
	}
	c.until = 0
	c.leading = false

	doc := cleanComment(clip(x.source[c.start:c.end], maxDocBytes))
	if x.language.doc != nil {
		return x.language.doc(doc)
	}
	return doc
}

// cleanComment takes the comment markers off each line.
func cleanComment(text string) string {
	var doc strings.Builder
	doc.Grow(len(text))
	markers := "/*!"
	if strings.HasPrefix(text, "#") {
		markers = "#"
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if inner, closes := strings.CutSuffix(line, "*/"); closes {
			line = strings.TrimRight(inner, "* \t")
		}
		doc.WriteString(strings.TrimPrefix(strings.TrimLeft(line, markers), " "))
		doc.WriteByte('\n')
	}
	return strings.TrimSpace(doc.String())
}

// cleanDoc takes the indentation off a doc string.
func cleanDoc(text string) string {
	lines := strings.Split(strings.TrimSpace(clip(text, maxDocBytes)), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return strings.Join(lines, "\n")
}
