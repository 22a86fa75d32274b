package rank

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"mesh/engine/embed"
	"mesh/engine/lexicon"
)

// concept is one thing that a query asks for.
type concept struct {
	Token
	parts    []string     // the terms of an identifier's pieces
	tool     lexicon.Tool // if it names one
	isGerman bool
}

// maxConcepts bounds the work for a query that is a whole pasted page.
const maxConcepts = 96

// parse lists the distinct things that a query asks for.
func parse(query string, model embed.Calibration) []concept {
	tokens := Tokens(withoutLinkingWords(query))
	isGrammar := grammarOf(tokens)
	// To an English model all German texts look alike, so with one an unknown noun counts against an answer, as a name does.
	isGerman := languageOf(tokens).capitalisesNouns
	capitalisesNouns := isGerman && !model.LatinOnly
	var concepts []concept
	seen := map[string]bool{}
	for i, token := range tokens {
		term := token.Term()
		if seen[term] || isGrammar(token) {
			continue
		}
		seen[term] = true
		if capitalisesNouns && token.Kind == Word && token.Spellable() {
			token.Name = false
		}
		c := newConcept(token, tokens[i-token.Parts:i])
		c.isGerman = isGerman
		concepts = append(concepts, c)
	}
	if len(concepts) > maxConcepts { // longer words tend to be the rarer ones
		slices.SortStableFunc(concepts, func(a, b concept) int { return cmp.Compare(len(b.Text), len(a.Text)) })
	}
	return concepts[:min(len(concepts), maxConcepts)]
}

// newConcept describes a token. Only an identifier has pieces.
func newConcept(token Token, pieces []Token) concept {
	c := concept{Token: token}
	for _, piece := range pieces {
		if piece.Kind == Part && !IsStopWord(piece.Text) {
			c.parts = append(c.parts, piece.Term())
		}
	}

	// An everyday word such as "go" names a tool only if it is written as a name.
	tool, known := lexicon.Lookup(token.Text)
	if known && token.Kind != Part && (token.Name || !tool.Everyday) {
		c.tool = tool
		c.Name = true
	}
	return c
}

// IsUnreadable reports whether a fair part of a text is in a script that the model cannot
// read, or in emoji. To the model, all such texts look alike.
func IsUnreadable(text string, model embed.Calibration) bool {
	return readableShare(text, model) < mostlyReadable
}

const mostlyReadable = 0.5

func readableShare(text string, model embed.Calibration) float32 {
	if !model.LatinOnly {
		return 1
	}
	var latin, other int
	for word := range strings.FieldsSeq(text) {
		if strings.ContainsFunc(word, isOtherScript) {
			other += len(word)
		} else {
			latin += len(word)
		}
	}
	return 1 - float32(other)/float32(max(1, latin+other))
}

func isOtherScript(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.So) && !unicode.Is(unicode.Latin, r)
}

// isKeywordList reports whether a query is bare keywords, and not a sentence.
func isKeywordList(query string) bool {
	return !strings.Contains(query, "?") && !isEnglishSentence(query) && !languageOf(Tokens(query)).isForeign()
}

func isEnglishSentence(query string) bool {
	words := strings.Fields(strings.ToLower(query))
	return slices.ContainsFunc(words, IsStopWord) && !languageOf(Tokens(query)).isForeign()
}
