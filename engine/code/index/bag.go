package index

import (
	"slices"

	"mesh/engine/rank"
)

// Term stands for a word's stem. It is a hash, so the index holds none of a file's text.
type Term uint32

// Word is a word of a text, or a whole identifier.
type Word struct {
	rank.Token
	Stem string
	Hash Term
}

// WordsOf splits a text, and drops the words that say too little. An identifier follows its parts.
func WordsOf(text string) []Word { return wordsOf(text, rank.Stems{}) }

func wordsOf(text string, stems rank.Stems) []Word {
	var words []Word
	for _, token := range rank.Tokens(text) {
		if token.Kind == rank.Identifier || !rank.IsStopWord(token.Text) {
			stem := stems.Term(token)
			words = append(words, Word{token, stem, Term(hash(stem))})
		}
	}
	return words
}

// Bag counts the terms of a text.
type Bag struct {
	Length int // in words

	postings []posting
}

// Count is how often the text has a term, up to 255.
func (b Bag) Count(term Term) int {
	at := seek(b.postings, uint32(term))
	if at < len(b.postings) && b.postings[at].term == uint32(term) {
		return int(b.postings[at].count)
	}
	return 0
}

// HasAll reports whether the text has each of some words.
func (b Bag) HasAll(words []Word) bool {
	return !slices.ContainsFunc(words, func(w Word) bool { return b.Count(w.Hash) == 0 })
}

func (t *tokeniser) bagOf(text string) Bag {
	cache := t.takeCache()
	defer t.caches.Put(cache)
	terms := t.appendTerms(nil, text, cache)
	return Bag{Length: len(terms), postings: slices.Clone(appendPostings(nil, 0, terms))}
}
