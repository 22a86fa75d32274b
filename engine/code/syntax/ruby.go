package syntax

import grammar "github.com/tree-sitter/tree-sitter-ruby/bindings/go"

var ruby = lazyLanguage(language{name: "Ruby", grammar: grammar.Language, queries: []string{"ruby"}})
