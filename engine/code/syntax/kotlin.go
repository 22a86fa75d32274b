package syntax

import (
	"strings"

	grammar "github.com/tree-sitter-grammars/tree-sitter-kotlin/bindings/go"

	"mesh/engine/lazy"
)

var (
	kotlin = lazyLanguage(language{name: "Kotlin", grammar: grammar.Language, queries: []string{"kotlin"}, prepare: maskKotlin})

	// Context parameters, and an accessor's annotations.
	kotlinPrefix = lazy.Regexp(`\n *(context\(.*\))\r?\n|\n((?: *@[\w.]+(?:\(.*\))?\s+)+)[gs]et\(`)
	// The annotations, modifiers and comments between a class's name and its primary constructor.
	kotlinConstructor = lazy.Regexp(`class \w+(?:<.*>)?` +
		`((?:\s+(?://.*|@[\w.]+(?:\(.*\))?|private|internal|protected|public|actual))*\s+constructor\()`)
)

// maskKotlin hides what would cost the grammar the rest of a class or file.
func maskKotlin(source string) string {
	source = strings.ReplaceAll(source, `$$"`, `  "`)
	source = strings.ReplaceAll(source, "public annotation class", "       annotation class")
	code := []byte(source)
	for _, at := range kotlinPrefix().FindAllStringSubmatchIndex(source, -1) {
		start, end := max(at[2], at[4]), max(at[3], at[5]) // of whichever group matched
		copy(code[start:], blanked(source[start:end]))
	}
	if strings.Contains(source, "constructor(") { // on a line of its own it ends the class, so its bracket moves up
		for _, at := range kotlinConstructor().FindAllStringSubmatchIndex(source, -1) {
			copy(code[at[2]:], "("+blanked(source[at[2]:at[3]-1]))
		}
	}
	return string(code)
}
