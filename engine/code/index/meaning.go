package index

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"mesh/engine/code/outline"
	"mesh/engine/lazy"
	"mesh/engine/rank"
)

// The most characters of a text that count for its meaning.
const (
	longestSection = 2000
	longestSummary = 240
)

// EmbeddingText is the text that stands for a symbol's meaning. It is empty for one that says too little to have any.
// The model takes as long for a bracket or a repeated name as for a new word, so those are left out.
func EmbeddingText(s Symbol, text Text) string {
	def := s.Def()
	nameSaysEnough := def.Kind.IsCallable() || def.Kind.IsType() || def.Kind == outline.Route
	switch {
	case def.Kind == outline.Section:
		return sectionText(s, text.Doc)
	case def.Kind == outline.Field, text.Doc == "" && !nameSaysEnough:
		return ""
	}

	name := def.Name
	if def.Kind != outline.Route {
		name = strings.Join(plainWords(filepath.Base(s.Name())), " ")
	}
	switch {
	case text.Doc != "":
		return name + ". " + firstCharacters(text.Doc, longestSummary)
	case s.File.IsTest(): // its parameters are fixtures
		return name
	}
	return name + ". " + newWords(firstCharacters(text.Signature, longestSummary), plainWords(name))
}

func sectionText(s Symbol, body string) string {
	body = withoutMarkup(firstCharacters(body, longestSection))
	if s.File.IsChangelog() { // its entries are unrelated, so together they have little meaning
		body = firstCharacters(body, longestSummary)
	}
	return s.Def().Name + ". " + body
}

// addressOrDirective matches a web address, and the name of a role or directive of reStructuredText.
var addressOrDirective = lazy.Regexp("https?://\\S+|:[\\w:-]+:`|^\\s*\\.\\. [\\w:-]+::?")

// withoutMarkup leaves only the words of a document's text.
func withoutMarkup(text string) string {
	endsWord := func(r rune) bool { return r != '\'' && !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }
	var words []string
	for line := range strings.Lines(text) {
		if strings.Contains(line, ":") { // the pattern is slow, and all that it matches has one
			line = addressOrDirective().ReplaceAllString(line, " ")
		}
		words = slices.AppendSeq(words, strings.FieldsFuncSeq(line, endsWord))
	}
	return strings.Join(words, " ")
}

// newWords gives each word of a signature once, unless it is known already or only declares something.
func newWords(signature string, known []string) string {
	var words []string
	for _, word := range plainWords(signature) {
		if !onlyDeclares(word) && !slices.Contains(known, word) && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

func onlyDeclares(word string) bool {
	switch word {
	case "def", "fn", "fun", "func", "function", "async", "self", "cls", "void", "none", "pub", "public", "private", "protected", "static":
		return true
	}
	return false
}

// plainWords splits code into words, without the identifiers that they make up.
func plainWords(code string) []string {
	var words []string
	for _, token := range rank.Tokens(code) {
		if token.Kind != rank.Identifier {
			words = append(words, token.Text)
		}
	}
	return words
}

func firstCharacters(text string, n int) string { return fmt.Sprintf("%.*s", n, text) }
