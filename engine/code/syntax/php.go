package syntax

import grammar "github.com/tree-sitter/tree-sitter-php/bindings/go"

var php = lazyLanguage(language{name: "PHP", grammar: grammar.LanguagePHP, queries: []string{"php"}})
