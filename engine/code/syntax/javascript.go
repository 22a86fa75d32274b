package syntax

import (
	"strings"

	jsgrammar "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	tsgrammar "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"mesh/engine/code/outline"
)

var (
	javascript = lazyLanguage(language{
		name: "JavaScript", grammar: jsgrammar.Language, queries: []string{"javascript", "ecmascript", "jsx"}, public: isOpenMember,
	})
	typescript = lazyLanguage(language{
		name: "TypeScript", grammar: tsgrammar.LanguageTypescript, queries: []string{"typescript", "ecmascript"}, public: isOpenMember,
	})
	tsx = lazyLanguage(language{
		name: "TypeScript", grammar: tsgrammar.LanguageTSX, queries: []string{"typescript", "ecmascript", "jsx"}, public: isOpenMember,
	})
)

// isOpenMember reports whether a definition is a member that is not #private. Any other is public only if it is exported.
func isOpenMember(def, _ *outline.Def) bool {
	return (def.Kind == outline.Method || def.Kind == outline.Field) && !strings.HasPrefix(def.Name, "#")
}
