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
	weight float32
	parts  []string     // the terms of an identifier's pieces
	tool   lexicon.Tool // if it names one
}

// What counts for less than a word.
const (
	partWeight = 0.7 // a piece of an identifier
	useWeight  = 0.3 // the verb of "which ... do we use?", which a small store cannot know to be common
)

// maxConcepts bounds the work for a query that is a whole pasted page.
const maxConcepts = 96

// parse lists the distinct things that a query asks for.
func parse(query string) []concept {
	tokens := Tokens(query)
	var concepts []concept
	seen := map[string]bool{}
	for i, token := range tokens {
		term := token.Term()
		skipped := IsStopWord(token.Text) && len(tokens) > 1 // alone, "any" or "IT" is a name
		if seen[term] || skipped {
			continue
		}
		seen[term] = true
		concepts = append(concepts, newConcept(token, term, tokens[i-token.Parts:i]))
	}
	if len(concepts) > maxConcepts { // longer words tend to be the rarer ones
		slices.SortStableFunc(concepts, func(a, b concept) int { return cmp.Compare(len(b.Text), len(a.Text)) })
	}
	return concepts[:min(len(concepts), maxConcepts)]
}

// newConcept weighs a token. Only an identifier has pieces.
func newConcept(token Token, term string, pieces []Token) concept {
	c := concept{Token: token, weight: 1}
	switch {
	case token.Kind == Part || token.Kind == Gram:
		c.weight = partWeight
	case term == "use":
		c.weight = useWeight
	}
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
	if !model.LatinOnly {
		return false
	}
	var latin, other int
	for word := range strings.FieldsSeq(text) {
		if strings.ContainsFunc(word, isOtherScript) {
			other += len(word)
		} else {
			latin += len(word)
		}
	}
	return other > latin
}

func isOtherScript(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.So) && !unicode.Is(unicode.Latin, r)
}

// isKeywordList reports whether a query is bare keywords, and not a sentence.
func isKeywordList(query string) bool {
	return !strings.Contains(query, "?") && !slices.ContainsFunc(strings.Fields(strings.ToLower(query)), IsStopWord)
}
