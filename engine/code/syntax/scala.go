package syntax

import (
	grammar "github.com/tree-sitter/tree-sitter-scala/bindings/go"

	"mesh/engine/lazy"
)

var (
	scala = lazyLanguage(language{name: "Scala", grammar: grammar.Language, queries: []string{"scala"}, prepare: maskScala})

	scalaPrivateEnum = lazy.Regexp(`private(\[\w+\])? enum `)
)

// maskScala hides an enum's modifier, which the grammar does not know. The keyword takes its place, to keep the indentation.
func maskScala(source string) string {
	return scalaPrivateEnum().ReplaceAllStringFunc(source, func(header string) string { return "enum" + blanked(header[len("enum"):]) })
}
