package syntax

import (
	grammar "github.com/tree-sitter/tree-sitter-java/bindings/go"

	"mesh/engine/code/outline"
)

var java = lazyLanguage(language{
	name: "Java", grammar: grammar.Language, queries: []string{"java"},
	public: func(_, parent *outline.Def) bool { return parent.Kind == outline.Interface },
})
