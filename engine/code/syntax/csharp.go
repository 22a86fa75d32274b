package syntax

import (
	"strings"

	grammar "github.com/tree-sitter/tree-sitter-c-sharp/bindings/go"

	"mesh/engine/code/outline"
)

var csharp = lazyLanguage(language{
	name: "C#", grammar: grammar.Language, queries: []string{"csharp"}, prepare: maskCSharp, doc: withoutXML,
	public: func(def, parent *outline.Def) bool {
		return def.Kind == outline.Namespace || parent.Kind == outline.Interface || parent.Kind == outline.Enum
	},
})

// maskCSharp hides conditionals, which the grammar reads only around whole declarations,
// and puts a number for the value [], which is newer than the grammar.
func maskCSharp(source string) string {
	if strings.Contains(source, "#if") {
		p := preprocessor{source: source, code: []byte(source)}
		p.scan()
		source = string(p.code)
	}
	for _, before := range []string{"= ", "=> ", "return ", "(", ", ", "? ", ": "} {
		source = strings.ReplaceAll(source, before+"[]", before+"0 ")
	}
	return source
}

// withoutXML keeps a doc comment's text, and the name that a tag such as <see cref="A"/> gives.
func withoutXML(doc string) string {
	if !strings.HasPrefix(doc, "<") {
		return doc
	}
	var text strings.Builder
	for doc != "" {
		var before, tag string
		before, doc, _ = strings.Cut(doc, "<")
		tag, doc, _ = strings.Cut(doc, ">")
		text.WriteString(before)
		if parts := strings.Split(tag, `"`); len(parts) > 2 {
			text.WriteString(parts[1])
			if !strings.HasSuffix(tag, "/") {
				text.WriteString(": ")
			}
		}
	}
	return strings.ReplaceAll(strings.TrimSpace(text.String()), "\n\n", "\n")
}
