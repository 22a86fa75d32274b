package anchor

import (
	"slices"

	"mesh/engine/identifier"
)

// clue is something that a fact and a piece have in common.
type clue struct {
	text  string
	exact bool // a name or a value, and not just the stem of a word
}

// clues weighs each clue.
type clues map[clue]float64

// A name or a value says more than a word, and a word in a piece's name more than one in its body.
const (
	wordWeight    = 1
	commentWeight = 0.5
	titleWeight   = 2
	exactWeight   = 3
)

func (s *statement) cluesIn(p *piece) clues {
	found := clues{}
	addTerms := func(text string, weight float64) {
		s.search.each(p.file.dictionary, text, func(term string) { found.add(clue{text: term}, weight) })
	}
	addTerms(p.name, titleWeight)
	for _, line := range p.lines() {
		addTerms(line, commentWeight)
	}

	values := filter(s.values, func(value string) bool { return len(value) > 1 && !isKeywordValue(value) })
	var names []string // without their qualifiers
	for _, n := range s.names {
		if n.certain {
			names = append(names, identifier.Last(n.text))
		}
	}
	addExact := func(text string) { found[clue{text: text, exact: true}] = exactWeight }
	for _, t := range p.tokens() {
		if t.kind == punctuation {
			continue
		}
		if t.kind != number {
			addTerms(t.text, wordWeight)
		}
		for _, value := range values {
			if p.file.isValue(t, value) {
				addExact(value)
			}
		}
		for _, name := range names {
			if t.kind == word && t.text == name {
				addExact(name)
			}
			if t.kind == quoted && identifier.Occurs(t.text, searchWord(name)) {
				addExact(searchWord(name))
			}
		}
	}
	return found
}

// bestFitting picks the pieces that have most in common with the fact.
func (f *finder) bestFitting(name string, pieces []*piece) (best []*piece) {
	if len(pieces) == 1 {
		return pieces
	}
	most := 0.0
	for _, p := range pieces {
		score := 0.0
		if p.name == name { // and not some type's member
			score += exactWeight
		}
		for _, weight := range f.cluesIn(p) {
			score += weight
		}
		for _, term := range termsOf(p.file.path) {
			if f.terms[term] {
				score += wordWeight
			}
		}
		if slices.ContainsFunc(f.choices, func(c choice) bool { return c.file == p.file }) {
			score += exactWeight + wordWeight
		}
		if score > most {
			best, most = nil, score
		}
		if score == most {
			best = append(best, p)
		}
	}
	return best
}

func (c clues) add(found clue, weight float64) { c[found] = max(c[found], weight) }

func (c clues) merge(more clues) {
	for found, weight := range more {
		c.add(found, weight)
	}
}
