package syntax

import (
	"slices"
	"strings"

	cgrammar "github.com/tree-sitter/tree-sitter-c/bindings/go"
	cppgrammar "github.com/tree-sitter/tree-sitter-cpp/bindings/go"
)

var (
	plainC = lazyLanguage(language{name: "C", grammar: cgrammar.Language, queries: []string{"c"}, prepare: maskC})
	cpp    = lazyLanguage(language{name: "C++", grammar: cppgrammar.Language, queries: []string{"cpp", "c"}, prepare: maskC})
)

// looksLikeCPP tells which language a .h file is in.
func looksLikeCPP(source string) bool {
	keywords := []string{"class ", "namespace ", "template <", "template<", "using ", "public:", "private:", "virtual ", "constexpr "}
	for line := range strings.Lines(source) {
		line = strings.TrimSpace(line)
		if slices.ContainsFunc(keywords, func(keyword string) bool { return strings.HasPrefix(line, keyword) }) {
			return true
		}
		code, _, _ := strings.Cut(line, "/")
		if strings.Contains(code, "std::") && !strings.HasPrefix(code, "*") {
			return true
		}
	}
	return false
}
