package syntax

import (
	"strings"

	grammar "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"mesh/engine/code/outline"
)

var python = lazyLanguage(language{
	name: "Python", grammar: grammar.Language, queries: []string{"python"},
	public: func(def, _ *outline.Def) bool {
		return !strings.HasPrefix(def.Name, "_") || strings.HasSuffix(def.Name, "__")
	},
})
