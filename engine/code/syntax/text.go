package syntax

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxSignatureBytes = 400
	maxDocBytes       = 4000
)

// comment is the latest run of comments on lines of their own.
type comment struct {
	start, end int32
	until      int32 // the last line that a definition may start on to take it
	leading    bool  // no code comes before it
}

func (x *extractor) addComment(n node) {
	if x.line(n) <= x.waiting.until {
		x.waiting.until = x.lastLine(n) + 1
	}
	before := strings.TrimRight(x.source[:x.start(n)], " \t")
	if before != "" && !strings.HasSuffix(before, "\n") || strings.HasPrefix(x.text(n), "#!") {
		return
	}
	c := &x.comment
	gap := x.source[c.end:x.start(n)]
	onlySpace := strings.TrimSpace(gap) == ""
	if !onlySpace || x.line(n) != c.until || strings.HasPrefix(x.text(n), "/*") || x.speaksOfFile(c.start) != x.speaksOfFile(x.start(n)) {
		leading := onlySpace && c.leading
		if c.end == 0 {
			_, second, _ := strings.Cut(gap, "\n")
			leading = onlySpace || (strings.HasPrefix(gap, "#!") || strings.HasPrefix(gap, "<?")) && strings.TrimSpace(second) == ""
		}
		x.dropComment()
		*c = comment{start: x.start(n), leading: leading}
	}
	c.end, c.until = x.end(n), x.lastLine(n)+1
}

// speaksOfFile reports whether the comment at an offset is Rust's kind for what is around it.
func (x *extractor) speaksOfFile(offset int32) bool {
	return x.language.name == "Rust" && (strings.HasPrefix(x.source[offset:], "//!") || strings.HasPrefix(x.source[offset:], "/*!"))
}

// dropComment gives the file a comment at its top that no definition took, unless that is its licence.
func (x *extractor) dropComment() {
	if c, file := x.comment, &x.file.Defs[0]; c.leading && file.Doc == "" {
		text := clip(x.source[c.start:c.end], maxDocBytes)
		if lower := strings.ToLower(text); !strings.Contains(lower, "copyright") && !strings.Contains(lower, "license") && !strings.Contains(lower, "-*-") {
			file.Doc = cleanComment(text)
		}
	}
}

// stretchComment lets a comment reach past a decorator.
func (x *extractor) stretchComment(decorator node) {
	if x.line(decorator) <= x.comment.until {
		x.comment.until = x.lastLine(decorator) + 1
	}
}

func (x *extractor) takeComment(def node) string {
	c := &x.comment
	if x.line(def) > c.until || x.speaksOfFile(c.start) {
		return ""
	}
	c.until, c.leading = 0, false
	doc := cleanComment(clip(x.source[c.start:c.end], maxDocBytes))
	if x.language.doc != nil {
		return x.language.doc(doc)
	}
	return doc
}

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

// signature is a definition up to its body or value, without decorators and comments.
func (x *extractor) signature(def node, f *fact, name node) string {
	from, end := x.start(def), x.end(def)
	if body := cmp.Or(f.parts[bodyPart], f.parts[valuePart]); body > name {
		end = x.start(body)
	}
	near := max(0, from-maxSignatureBytes)
	if before := strings.TrimRight(x.code[near:from], " \t"); before == "" || strings.HasSuffix(before, "\n") {
		from = near + int32(len(before)) // takes in a macro that was blanked out
	}
	text := ""
	for n := def + 1; n < x.after(def) && x.start(n) < min(end, from+2*maxSignatureBytes); n++ {
		if n == f.parts[bodyPart] || x.first[n] != 0 && (x.find(n, isComment) != nil || n < name && x.find(n, decorates) != nil) {
			text, from, n = text+x.source[from:x.start(n)], x.end(n), x.after(n)-1
			if len(text) > 2*maxSignatureBytes {
				break
			}
		}
	}
	text += clip(x.source[from:max(from, end)], 2*maxSignatureBytes)
	return strings.TrimRight(clip(oneLine(text), maxSignatureBytes), " :;={,\\")
}

// oneLine turns each run of white space into a space, or just inside brackets into nothing.
func oneLine(text string) string {
	if !strings.ContainsAny(text, "\n\t") && !strings.Contains(text, "  ") {
		return strings.TrimSpace(text)
	}
	line := make([]byte, 0, len(text))
	for word := range strings.FieldsSeq(text) {
		if last := len(line) - 1; last >= 0 && word[0] == ')' && line[last] == ',' {
			line = line[:last]
		} else if last >= 0 && word[0] != ')' && line[last] != '(' {
			line = append(line, ' ')
		}
		line = append(line, word...)
	}
	return string(line)
}

// unquote takes the quotes, and a prefix such as r or @, off a string, and the sigil off a :name or @name. Other text stays as it is.
func unquote(text string) string {
	if len(text) < 2 {
		return text
	}
	if (text[0] == ':' || text[0] == '@') && isWordByte(text[1]) {
		return text[1:]
	}
	if text[0] == '<' && text[len(text)-1] == '>' && strings.ContainsFunc(text, unicode.IsLetter) {
		return text[1 : len(text)-1]
	}
	quoted := strings.TrimRight(text, "#")
	open := strings.IndexAny(quoted[:min(len(quoted), 4)], "\"'`")
	if open < 0 {
		return text
	}
	quoted = quoted[open:]
	width := 1
	if len(quoted) >= 6 && quoted[1] == quoted[0] && quoted[2] == quoted[0] {
		width = 3
	}
	if len(quoted) < 2 || !strings.HasSuffix(quoted, quoted[:width]) {
		return text
	}
	return quoted[width : len(quoted)-width]
}

// clip shortens text to at most size bytes, between characters.
func clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}
