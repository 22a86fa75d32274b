// Package syntax outlines source files with tree-sitter. A language is a grammar, a query and a row in languageOf;
// captures.go says what a query may capture.
package syntax

import (
	"path"
	"strings"

	"mesh/engine/code/outline"
)

// Reads reports whether Parse knows the file's language.
func Reads(file string) bool { return languageOf(path.Ext(file)) != nil || excerpterOf(file) != nil }

// Parse outlines a file of valid UTF-8. What it cannot read it leaves out, and says so in Partial. It is safe for concurrent use.
// The outline's strings share one copy of the source.
func Parse(file string, source []byte) *outline.File {
	text := string(source)
	lines := int32(strings.Count(strings.TrimSuffix(text, "\n"), "\n")) + 1
	module := outline.Def{Name: path.Base(file), Kind: outline.Module, Line: 1, EndLine: lines}
	out := &outline.File{Path: file, Defs: []outline.Def{module}}

	if read := excerpterOf(file); read != nil {
		e := &excerpt{text: text}
		read(e)
		e.outline(out)
		return out
	}
	l := languageFor(file, source, text)
	if l == nil {
		out.Partial = true
		return out
	}
	l.outline(text, out)
	return out
}

// outline adds what a text in the language declares and refers to.
func (l *language) outline(text string, out *outline.File) {
	out.Language = l.name
	code := text
	if l.prepare != nil {
		code = l.prepare(text)
	}
	t := parseTree(l.grammar(), text, code, parseSeconds)
	defer t.close()
	if len(t.nodes) > 0 {
		extract(l, t, out)
	}
	out.Partial = t.partial
}
