package rank

import (
	"math"
	"slices"
)

// Index is an inverted index over documents that are numbered densely from 1.
type Index interface {
	// Postings lists, for each term, the documents that hold it, in order. The lists are only read.
	Postings(terms []string) ([][]Posting, error)
	// Words lists the spellable words in use that begin with a letter.
	Words(initial rune) ([]string, error)
}

// Posting is one document's use of one term.
type Posting struct {
	Doc    int32
	Count  uint8 // of the term in the document
	Length uint8 // of the document, in terms
}

// Corpus is the documents that a search may see. Anything outside it leaves no trace in the scores.
type Corpus struct {
	Admitted []bool // by document number
	Size     int    // how many are admitted
}

// admitted is a list without the documents outside the corpus.
func (f Corpus) admitted(list []Posting) []Posting {
	outside := func(p Posting) bool { return int(p.Doc) >= len(f.Admitted) || !f.Admitted[p.Doc] }
	if slices.ContainsFunc(list, outside) {
		return slices.DeleteFunc(slices.Clone(list), outside)
	}
	return list
}

// Keywords is how well each document matches the words of a query.
type Keywords struct {
	corpus   Corpus
	scores   []float32 // BM25, by document number
	total    float32   // what a document of average length that holds every word once would score
	concepts []matched
	words    int // the concepts that are not pieces of another
	foreign  bool
	bare     bool // the query is a list of keywords, not a sentence
}

type matched struct {
	concept
	variants []variant // its own term first
	worth    float32   // its weight times its rarity
}

// BM25's parameters. In a text as short as a memory, a repeated word says little more.
const (
	saturation   = 0.4
	lengthEffect = 0.5
)

// Match scores every document of a corpus against the query.
func Match(index Index, corpus Corpus, query string) (*Keywords, error) {
	k := &Keywords{corpus: corpus, scores: make([]float32, len(corpus.Admitted)), foreign: isForeign(query), bare: isBare(query)}
	var err error
	if k.concepts, err = lookUp(index, corpus, parse(query)); err != nil {
		return nil, err
	}
	var postings, lengths int
	for _, c := range k.concepts {
		if c.Kind != Part {
			k.words++
		}
		for _, p := range c.variants[0].postings {
			postings, lengths = postings+1, lengths+int(p.Length)
		}
	}
	averageLength := float32(lengths+20) / float32(postings+1)
	best := make([]float32, len(corpus.Admitted))
	for i := range k.concepts {
		k.score(&k.concepts[i], averageLength, best)
	}
	return k, nil
}

// score credits each document with its best variant of a concept. best is scratch space, left zeroed.
func (k *Keywords) score(m *matched, averageLength float32, best []float32) {
	own, standIns := m.variants[0], m.variants[1:]
	holders, worth := len(own.postings), m.weight*rarity(len(own.postings), k.corpus.Size)
	for _, v := range standIns {
		holders = max(holders, len(v.postings))
		// A stand-in is never worth more than the word itself, however rare it is.
		worth := m.weight * v.weight * rarity(max(len(v.postings), len(own.postings)), k.corpus.Size)
		for _, p := range v.postings {
			best[p.Doc] = max(best[p.Doc], p.credit(worth, averageLength))
		}
	}
	for _, p := range own.postings {
		k.scores[p.Doc] += max(best[p.Doc], p.credit(worth, averageLength))
		best[p.Doc] = 0
	}
	for _, v := range standIns {
		for _, p := range v.postings {
			k.scores[p.Doc] += best[p.Doc]
			best[p.Doc] = 0
		}
	}
	m.worth = m.weight * rarity(max(holders, 1), k.corpus.Size)
	if m.Kind == Gram && holders == 0 {
		m.worth /= 8 // most likely it straddles two words
	}
	k.total += m.worth
}

func (p Posting) credit(worth, averageLength float32) float32 {
	count := float32(p.Count)
	damping := saturation * (1 - lengthEffect + lengthEffect*float32(p.Length)/averageLength)
	return worth * count * (saturation + 1) / (count + damping)
}

func rarity(holders, size int) float32 {
	size = max(size, holders) + 20 // in a nearly empty store, no word is known to be common
	return float32(math.Log(1 + (float64(size-holders)+0.5)/(float64(holders)+0.5)))
}

// heldBy returns the variant of the concept that a document has, if any.
func (m *matched) heldBy(doc int32) (variant, bool) {
	for _, v := range m.variants {
		if _, found := slices.BinarySearchFunc(v.postings, doc, func(p Posting, doc int32) int { return int(p.Doc - doc) }); found {
			return v, true
		}
	}
	return variant{}, false
}

// unknown reports whether no document has the concept in any form.
func (m *matched) unknown() bool { return len(m.variants) == 1 && len(m.variants[0].postings) == 0 }
