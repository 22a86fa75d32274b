package syntax

import (
	grammar "github.com/tree-sitter/tree-sitter-rust/bindings/go"

	"mesh/engine/code/outline"
)

var rust = lazyLanguage(language{
	name: "Rust", grammar: grammar.Language, queries: []string{"rust"},
	public: func(_, parent *outline.Def) bool {
		return (parent.Kind == outline.Interface || parent.Kind == outline.Enum) && parent.Flags&outline.Public != 0
	},
})
