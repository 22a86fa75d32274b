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

// How far each sort of alternative counts, beside the word itself.
const (
	synonymWeight = 0.8
	typoWeight    = 0.8
	prefixWeight  = 0.6
	roleWeight    = 0.6
	relatedWeight = 0.5
)

// maxAlternatives bounds the look-ups for a word that begins a great many others.
const maxAlternatives = 24

// lookUp finds the concepts' own terms and then their alternatives, with one call to the index for each lot.
func lookUp(index Index, corpus Corpus, concepts []concept) ([]match, error) {
	all := make([]match, len(concepts))
	for i, c := range concepts {
		all[i] = match{concept: c, variants: []variant{{term: c.Term(), weight: 1}}}
	}
	if err := fetchPostings(index, corpus, all, 0); err != nil {
		return nil, err
	}

	for i := range all {
		if err := all[i].addAlternatives(index); err != nil {
			return nil, err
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

// addAlternatives adds the variants that may stand for the concept's own term, without their postings.
func (m *match) addAlternatives(index Index) error {
	var vocabulary []string
	if m.Spellable() {
		initial, _ := utf8.DecodeRuneInString(m.Text)
		words, err := index.Words(initial)
		if err != nil {
			return err
		}
		vocabulary = words
	}
	for _, v := range alternatives(m.Token, vocabulary, !m.unknown()) {
		isNew := !slices.ContainsFunc(m.variants, func(known variant) bool { return known.term == v.term })
		if isNew && len(m.variants) <= maxAlternatives {
			m.variants = append(m.variants, v)
		}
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

// alternatives proposes synonyms, the words that a token abbreviates or is abbreviated by, the tools
// that fill the role it names and, if nothing holds the token itself, words that it may be a typo for.
func alternatives(token Token, vocabulary []string, found bool) []variant {
	var all []variant
	term := token.Term()
	for _, term := range synonyms()[term] {
		all = append(all, variant{term: term, weight: synonymWeight})
	}
	for _, term := range relatedWords()[term] {
		all = append(all, variant{term: term, weight: relatedWeight})
	}

	shortestPrefix := 6
	if !found {
		shortestPrefix = 4
	}
	// A tool's name is no typo, however close it comes to another word.
	_, isTool := lexicon.Lookup(token.Text)
	for _, word := range vocabulary {
		if len(all) > 2*maxAlternatives { // enough, though many share a term
			break
		}
		if found && word[2] != token.Text[2] { // a cheap test that rules out nearly all of them
			continue
		}
		short, long := token.Text, word
		if len(short) > len(long) {
			short, long = long, short
		}
		switch {
		case !found && !isTool && isTypo(token.Text, word) && !sharesStem(short, long):
			all = append(all, variant{term: termOf(word), weight: typoWeight, correction: word})
		case token.Kind == Identifier && short == word: // it begins with its own first piece
		case strings.HasPrefix(long, short) && utf8.RuneCountInString(short) >= shortestPrefix, sharesStem(short, long):
			all = append(all, variant{term: termOf(word), weight: prefixWeight})
		}
	}

	for _, tool := range lexicon.ToolsFor(token.Text) {
		all = append(all, variant{term: termOf(tool), weight: roleWeight})
	}
	return all
}

// sharesStem stands in for a stemmer in other alphabets: the words differ only in a short ending.
func sharesStem(short, long string) bool {
	if short[0] < utf8.RuneSelf {
		return false
	}
	a, b := []rune(short), []rune(long)
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return same >= 3 && len(a)-same <= min(2, same-2) && len(b)-same <= min(3, same-2)
}
