// Package syntax outlines source files with tree-sitter. A language is a grammar, a query and a row in languageOf;
// captures.go says what a query may capture.
package syntax

import (
	"cmp"
	"embed"
	"path"
	"strings"
	"sync"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"mesh/engine/code/outline"
)

//go:embed queries
var queries embed.FS

type language struct {
	name    string
	grammar func() unsafe.Pointer
	queries []string // files in queries/, without .scm; the earlier one's patterns win

	// public says whether a definition that no modifier or section speaks for is public. Without it, all are.
	public func(def, parent *outline.Def) bool
	// prepare blanks out what the grammar cannot read, and moves nothing.
	prepare func(source string) string
	// doc takes markup out of a doc comment.
	doc func(text string) string

	query query
}

// define puts off compiling a language's query until a file needs it.
func define(l language) func() *language {
	return sync.OnceValue(func() *language {
		l.query = compileQuery(sitter.NewLanguage(l.grammar()), l.querySource())
		return &l
	})
}

func (l *language) querySource() string {
	var source []byte
	for _, name := range l.queries {
		text, err := queries.ReadFile("queries/" + name + ".scm")
		if err != nil {
			panic(err)
		}
		source = append(source, text...)
	}
	return string(source)
}

func languageOf(extension string) func() *language {
	switch strings.ToLower(extension) {
	case ".py", ".pyi", ".pyw":
		return python
	case ".js", ".jsx", ".mjs", ".cjs":
		return javascript
	case ".ts", ".mts", ".cts":
		return typescript
	case ".tsx":
		return tsx
	case ".java":
		return java
	case ".rs":
		return rust
	case ".c", ".h":
		return plainC
	case ".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".h++", ".ipp", ".inl", ".tpp":
		return cpp
	case ".cs":
		return csharp
	case ".rb", ".rake", ".gemspec", ".ru":
		return ruby
	case ".php", ".phtml":
		return php
	case ".kt", ".kts":
		return kotlin
	case ".scala", ".sc":
		return scala
	}
	return nil
}

// Reads reports whether Parse knows the file's language.
func Reads(file string) bool { return languageOf(path.Ext(file)) != nil }

// Parse outlines a file of valid UTF-8. What it cannot read it leaves out, and says so in Partial. It is safe for concurrent use.
// The outline's strings share one copy of the source.
func Parse(file string, source []byte) *outline.File {
	text := string(source)
	lines := int32(strings.Count(strings.TrimSuffix(text, "\n"), "\n")) + 1
	out := &outline.File{Path: file, Defs: []outline.Def{{Name: path.Base(file), Kind: outline.Module, Line: 1, EndLine: lines}}}
	load := languageOf(cmp.Or(path.Ext(file), scriptExtension(source)))
	if load == nil {
		out.Partial = true
		return out
	}
	if extension := path.Ext(file); extension == ".C" || strings.EqualFold(extension, ".h") {
		if looksLikeCPP(text) {
			load = cpp
		}
	}
	l, code := load(), text
	if l.prepare != nil {
		code = l.prepare(text)
	}
	t := parseTree(l.grammar(), text, code, parseSeconds)
	defer t.close()
	if len(t.nodes) > 0 {
		extract(l, t, out)
	}
	out.Language, out.Partial = l.name, t.partial
	return out
}
