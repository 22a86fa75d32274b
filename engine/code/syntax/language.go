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

// language says how to outline the files of one language.
type language struct {
	name    string
	grammar func() unsafe.Pointer
	queries []string // files in queries/, without .scm; the earlier one's patterns win

	// The three functions are optional.

	// public says whether a definition without a modifier or section is public. Without it, all are.
	public func(def, parent *outline.Def) bool
	// prepare blanks out what the grammar cannot read. It must keep every offset and line break.
	prepare func(source string) string
	// doc takes markup out of a doc comment.
	doc func(text string) string

	query query
}

// lazyLanguage puts off compiling a language's query until a file needs it.
func lazyLanguage(l language) func() *language {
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

// languageOf gives the language of a file extension, or nil.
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

// languageFor picks a file's language by its extension or its #! line. It returns nil if there is none.
func languageFor(file string, source []byte, text string) *language {
	extension := path.Ext(file)
	load := languageOf(cmp.Or(extension, scriptExtension(source)))
	if load == nil {
		return nil
	}
	mayBeCPP := extension == ".C" || strings.EqualFold(extension, ".h")
	if mayBeCPP && looksLikeCPP(text) {
		return cpp()
	}
	return load()
}
