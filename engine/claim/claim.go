// Package claim decides whether two short statements about a project conflict, say the same thing, or neither.
//
// Either verdict hides one of the two from the reader, so the rules answer Distinct when in doubt.
package claim

import (
	"slices"
	"strings"
)

// Relation is how a newer statement stands to an older one.
type Relation int

const (
	Distinct  Relation = iota // both may hold, and one says something that the other does not
	Rewording                 // the same, and nothing more or less
	Conflict                  // only one can hold
)

// Beyond these a text is a document, which no one claim overturns. They also bound the work.
const (
	maxBytes   = 1000
	maxClauses = 12
	maxTerms   = 40 // in a clause
)

// Statement is a text made ready for comparing.
type Statement struct {
	text    string
	clauses []clause
}

// Parse reads a text. A document or a block of code is Distinct from every other.
func Parse(text string) Statement {
	if len(text) > maxBytes || strings.Contains(text, "\n    ") || strings.Contains(text, "\n\t") {
		return Statement{}
	}
	clauses := readClauses(readTerms(scan(text)))
	if len(clauses) > maxClauses || slices.ContainsFunc(clauses, func(c clause) bool { return len(c.terms) > maxTerms }) {
		return Statement{}
	}
	return Statement{text, clauses}
}

// Displaces lists the tools that a statement as bare as "we moved to Vitest" may put out of use.
// "We use Jest" has neither a word nor, to the model, a meaning in common with it.
func (s Statement) Displaces() (tools []string) {
	for _, c := range s.clauses {
		if len(c.weighty) == 1 && c.weighty[0].kind == tool {
			tools = append(tools, c.weighty[0].tool.Alternatives()...)
		}
	}
	return tools
}

// Relate compares two statements. The cosine is that of their vectors, or 0 without a model;
// a high one lets the two differ more in wording and still conflict.
func Relate(older, newer Statement, cosine float32) Relation {
	switch {
	case len(older.clauses) == 0 || len(newer.clauses) == 0:
		return Distinct
	case rewords(older, newer) && SameCode(older.text, newer.text):
		return Rewording
	case rewords(older, newer), strings.EqualFold(older.text, newer.text): // two spellings, such as -d and -D, may both be right
		return Distinct
	case conflicts(older, newer, cosine):
		return Conflict
	}
	return Distinct
}
