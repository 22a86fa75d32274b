package rank

import (
	"slices"
	"strings"
	"unicode/utf8"

	"mesh/engine/lexicon"
)

// variant is a term that can stand for a concept, with the documents that hold it.
type variant struct {
	term       string
	weight     float32
	correction string // the word that a typo was taken for
	postings   []Posting
}

// How far an alternative counts, beside the word itself.
const (
	sameWeight  = 0.8 // another spelling of it
	closeWeight = 0.6 // a longer or shorter word, or a tool of that kind
)

// maxAlternatives bounds the look-ups for a word that begins a great many others.
const maxAlternatives = 24

// lookUp finds the concepts' own terms and then their alternatives, with one call to the index for each lot.
func lookUp(index Index, corpus Corpus, concepts []concept, mayCompound bool) ([]match, error) {
	all := make([]match, len(concepts))
	for i, c := range concepts {
		all[i] = match{concept: c, variants: []variant{{term: c.Term(), weight: 1}}}
	}
	if err := fetchPostings(index, corpus, all, 0); err != nil {
		return nil, err
	}

	for i := range all {
		m := &all[i]
		m.addListed()
		if err := m.addSpellings(index); err != nil {
			return nil, err
		}
		if compounds, ok := index.(CompoundIndex); ok && mayCompound {
			if err := m.addCompounds(compounds, corpus); err != nil {
				return nil, err
			}
		}
	}
	if err := fetchPostings(index, corpus, all, 1); err != nil {
		return nil, err
	}
	for i, m := range all {
		inUse := slices.DeleteFunc(m.variants[1:], func(v variant) bool { return len(v.postings) == 0 })
		all[i].variants = m.variants[:1+len(inUse)]
	}
	return all, nil
}

// add proposes a variant, whose postings are read later.
func (m *match) add(v variant) {
	isNew := !slices.ContainsFunc(m.variants, func(known variant) bool { return known.term == v.term })
	if isNew && len(m.variants) <= maxAlternatives {
		m.variants = append(m.variants, v)
	}
}

// inUse reports whether some document has the concept's own term.
func (m *match) inUse() bool { return len(m.variants[0].postings) > 0 }

// addListed adds the word's abbreviations and near-synonyms, and the tools that fill the role it names.
func (m *match) addListed() {
	term := m.variants[0].term
	for _, other := range synonyms()[term] {
		m.add(variant{term: other, weight: sameWeight})
	}
	for _, other := range relatedWords()[term] {
		m.add(variant{term: other, weight: closeWeight})
	}
	for _, tool := range lexicon.ToolsFor(m.Text) {
		m.add(variant{term: termOf(tool), weight: closeWeight})
	}
}

// addSpellings adds the forms of a word in another alphabet. For a word that no
// document has, it also adds those that it may be a typo for, or that begin alike.
func (m *match) addSpellings(index Index) error {
	initial, _ := utf8.DecodeRuneInString(m.Text)
	hasForms := initial >= utf8.RuneSelf && m.Kind != Gram && utf8.RuneCountInString(m.Text) >= shortestStem
	mayBeMisspelt := m.Spellable() && !m.inUse()
	if !hasForms && !mayBeMisspelt {
		return nil
	}
	vocabulary, err := index.Words(initial)
	if err != nil {
		return err
	}

	if stem, ok := bareStem(m.Text); ok {
		m.add(variant{term: stem, weight: sameWeight})
	}
	_, isTool := lexicon.Lookup(m.Text) // a tool's name is no typo, however close it comes to another word
	for _, word := range vocabulary {
		switch {
		case len(m.variants) > maxAlternatives:
			return nil
		case sharesStem(m.Text, word):
			m.add(variant{term: termOf(word), weight: sameWeight})
		case !mayBeMisspelt:
		case !isTool && isTypo(m.Text, word):
			m.add(variant{term: termOf(word), weight: sameWeight, correction: word})
		case strings.HasPrefix(word, m.Text), strings.HasPrefix(m.Text, word) && m.Kind != Identifier: // which begins with its own first piece
			m.add(variant{term: termOf(word), weight: closeWeight})
		}
	}
	return nil
}

// addCompounds adds the compounds that hold the word and, if it is unknown, what may be its own last part.
func (m *match) addCompounds(index CompoundIndex, corpus Corpus) error {
	// Reading every long word of a large corpus is worth it only for a word that would else be missed.
	const large = 2000
	if m.Kind != Word || !m.Spellable() || m.inUse() && corpus.Size > large {
		return nil
	}
	vocabulary, err := index.LongWords()
	if err != nil {
		return err
	}
	words := compoundsOf(m.Text, vocabulary)
	if len(words) == 0 && m.isGerman && !m.inUse() {
		words = compoundsEndingIn(m.Text, vocabulary)
	}
	if !m.inUse() && m.tool.Name == "" { // Elasticsearch is not any search
		words = append(words, tailsOf(m.Text)...)
	}
	for _, word := range words[:min(len(words), maxAlternatives)] {
		m.add(variant{term: termOf(word), weight: closeWeight})
	}
	return nil
}

// fetchPostings fills in the postings of each concept's variants, from the one at first.
func fetchPostings(index Index, corpus Corpus, concepts []match, first int) error {
	var terms []string
	for _, m := range concepts {
		for _, v := range m.variants[first:] {
			terms = append(terms, v.term)
		}
	}
	lists, err := index.Postings(terms)
	if err != nil {
		return err
	}
	for _, m := range concepts {
		for i := first; i < len(m.variants); i++ {
			m.variants[i].postings = corpus.admitted(lists[0])
			lists = lists[1:]
		}
	}
	return nil
}
