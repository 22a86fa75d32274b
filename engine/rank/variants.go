package rank

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"mesh/engine/lexicon"
)

// variant is a term that can stand for a concept, with the documents that hold it.
type variant struct {
	term     string
	weight   float32
	mended   string // the word that a typo was taken for
	postings []Posting
}

// How far each sort of stand-in counts, beside the word itself.
const (
	synonymWeight = 0.8
	typoWeight    = 0.8
	prefixWeight  = 0.6
	roleWeight    = 0.6
	kinWeight     = 0.5
)

// maxStandIns bounds the look-ups for a word that begins a great many others.
const maxStandIns = 24

// lookUp finds the concepts' own terms and then their stand-ins, each lot in one go.
func lookUp(index Index, corpus Corpus, concepts []concept) ([]matched, error) {
	all := make([]matched, len(concepts))
	for i, c := range concepts {
		all[i] = matched{concept: c, variants: []variant{{term: c.Term(), weight: 1}}}
	}
	if err := fetch(index, corpus, all, 0); err != nil {
		return nil, err
	}
	for i := range all {
		m := &all[i]
		var vocabulary []string
		if m.Spellable() {
			initial, _ := utf8.DecodeRuneInString(m.Text)
			var err error
			if vocabulary, err = index.Words(initial); err != nil {
				return nil, err
			}
		}
		for _, v := range standIns(m.Token, vocabulary, !m.unknown()) {
			if len(m.variants) <= maxStandIns && !slices.ContainsFunc(m.variants, func(known variant) bool { return known.term == v.term }) {
				m.variants = append(m.variants, v)
			}
		}
	}
	err := fetch(index, corpus, all, 1)
	for i, m := range all {
		all[i].variants = m.variants[:1+len(slices.DeleteFunc(m.variants[1:], func(v variant) bool { return len(v.postings) == 0 }))]
	}
	return all, err
}

// fetch fills in the postings of each concept's variants, from the one at first.
func fetch(index Index, corpus Corpus, concepts []matched, first int) error {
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
			m.variants[i].postings, lists = corpus.admitted(lists[0]), lists[1:]
		}
	}
	return nil
}

// standIns proposes synonyms, the words that a token abbreviates or is abbreviated by, the tools
// that fill the role it names and, if nothing holds the token itself, words that it may be a slip for.
func standIns(token Token, vocabulary []string, found bool) []variant {
	var all []variant
	term := token.Term()
	for _, term := range synonyms()[term] {
		all = append(all, variant{term: term, weight: synonymWeight})
	}
	for _, term := range kin()[term] {
		all = append(all, variant{term: term, weight: kinWeight})
	}
	shortestPrefix := 6
	if !found {
		shortestPrefix = 4
	}
	// A tool's name is no slip, however close it comes to another word.
	_, isTool := lexicon.Lookup(token.Text)
	for _, word := range vocabulary {
		if len(all) > 2*maxStandIns { // enough, though many share a term
			break
		}
		if found && word[2] != token.Text[2] { // nearly all of them, at a glance
			continue
		}
		short, long := token.Text, word
		if len(short) > len(long) {
			short, long = long, short
		}
		switch {
		case !found && !isTool && isSlip(token.Text, word) && !sharesStem(short, long):
			all = append(all, variant{term: Token{Text: word}.Term(), weight: typoWeight, mended: word})
		case token.Kind == Identifier && short == word: // it begins with its own first piece
		case strings.HasPrefix(long, short) && utf8.RuneCountInString(short) >= shortestPrefix, sharesStem(short, long):
			all = append(all, variant{term: Token{Text: word}.Term(), weight: prefixWeight})
		}
	}
	for _, tool := range lexicon.ToolsFor(token.Text) {
		all = append(all, variant{term: Token{Text: tool}.Term(), weight: roleWeight})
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

// isSlip allows one wrong, missing, extra or swapped letter, and two in a long word.
// Short words lie close together, so among them only a swap counts.
func isSlip(typed, word string) bool {
	if len(typed) > len(word)+2 || len(word) > len(typed)+2 {
		return false
	}
	allowed := 1
	switch {
	case max(len(typed), len(word)) < 5, len(typed) == 5 && len(word) == 5:
		allowed = 0
	case min(len(typed), len(word)) >= 9:
		allowed = 2
	}
	return strayLetters(typed, word) <= 2*allowed && (isSwap(typed, word) || levenshtein.ComputeDistance(typed, word) <= allowed)
}

// strayLetters counts the letters that only one of two words has: a cheap bound on their distance.
func strayLetters(a, b string) int {
	var inA, inB uint64
	for _, r := range a {
		inA |= 1 << (r % 64)
	}
	for _, r := range b {
		inB |= 1 << (r % 64)
	}
	return bits.OnesCount64(inA ^ inB)
}

func isSwap(a, b string) bool {
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	return len(a) == len(b) && i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
}
