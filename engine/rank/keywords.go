package rank

import (
	"math"
	"slices"
	"unicode/utf8"

	"mesh/engine/embed"
)

// Keywords is how well each document matches the words of a query.
type Keywords struct {
	corpus      Corpus
	scores      []float32 // BM25, by document number
	total       float32   // what a document of average length that holds every word once would score
	concepts    []match
	words       int     // the concepts that are not pieces of another
	readable    float32 // the share of the query that the model can read
	keywordList bool    // the query is a list of keywords, not a sentence

	calibration embed.Calibration
}

// match is a concept with the documents that hold it.
type match struct {
	concept
	variants []variant // its own term first
	worth    float32   // its inverse document frequency
}

// BM25's parameters. In a text as short as a memory, a repeated word says little more.
const (
	saturation   = 0.4
	lengthEffect = 0.5
)

// straddleDiscount divides the worth of a pair of characters that no document has, since quite likely it straddles two words.
const straddleDiscount = 4

// Match scores every document of a corpus against the query. The calibration is that of the model whose cosines will join the scores.
func Match(index Index, corpus Corpus, query string, model embed.Calibration) (*Keywords, error) {
	mayCompound := !isEnglishSentence(query)
	concepts, err := lookUp(index, corpus, parse(query, model), mayCompound)
	if err != nil {
		return nil, err
	}
	k := &Keywords{
		corpus:      corpus,
		scores:      make([]float32, len(corpus.Admitted)),
		concepts:    concepts,
		readable:    readableShare(query, model),
		keywordList: isKeywordList(query),
		calibration: model,
	}

	length := averageLength(concepts)
	scratch := make([]float32, len(corpus.Admitted))
	for i := range concepts {
		k.score(&concepts[i], length, scratch)
		if concepts[i].Kind != Part {
			k.words++
		}
	}
	return k, nil
}

// averageLength is the mean length of the documents that hold the query's words, counting one more of a usual length.
func averageLength(concepts []match) float32 {
	const usualLength = 20
	count := 1
	sum := usualLength
	for _, c := range concepts {
		for _, p := range c.variants[0].postings {
			count++
			sum += int(p.Length)
		}
	}
	return float32(sum) / float32(count)
}

// score credits each document with its best variant of a concept. best is scratch space, left zeroed.
func (k *Keywords) score(m *match, averageLength float32, best []float32) {
	own := m.variants[0]
	alternatives := m.variants[1:]
	frequency := len(own.postings)
	worth := inverseFrequency(len(own.postings), k.corpus.Size)
	for _, v := range alternatives {
		frequency = max(frequency, len(v.postings))
		// An alternative is never worth more than the word itself, however rare it is.
		worth := v.weight * inverseFrequency(max(len(v.postings), len(own.postings)), k.corpus.Size)
		for _, p := range v.postings {
			best[p.Doc] = max(best[p.Doc], p.credit(worth, averageLength))
		}
	}
	for _, p := range own.postings {
		k.scores[p.Doc] += max(best[p.Doc], p.credit(worth, averageLength))
		best[p.Doc] = 0
	}
	for _, v := range alternatives {
		for _, p := range v.postings {
			k.scores[p.Doc] += best[p.Doc]
			best[p.Doc] = 0
		}
	}

	m.worth = inverseFrequency(max(frequency, 1), k.corpus.Size)
	if m.Kind == Gram && frequency == 0 && utf8.RuneCountInString(m.Text) > 1 {
		m.worth /= straddleDiscount
	}
	k.total += m.worth
}

// credit is BM25's score for one term in one document.
func (p Posting) credit(worth, averageLength float32) float32 {
	count := float32(p.Count)
	damping := saturation * (1 - lengthEffect + lengthEffect*float32(p.Length)/averageLength)
	return worth * count * (saturation + 1) / (count + damping)
}

// inverseFrequency is BM25's IDF, for a term that some number of documents hold.
func inverseFrequency(frequency, size int) float32 {
	const priorDocs = 20
	size = max(size, frequency) + priorDocs // in a nearly empty store, no word is known to be common
	return float32(math.Log(1 + (float64(size-frequency)+0.5)/(float64(frequency)+0.5)))
}

// variantIn returns the variant of the concept that a document has, if any.
func (m *match) variantIn(doc int32) (variant, bool) {
	for _, v := range m.variants {
		_, found := slices.BinarySearchFunc(v.postings, doc, func(p Posting, doc int32) int { return int(p.Doc - doc) })
		if found {
			return v, true
		}
	}
	return variant{}, false
}

func (m *match) isIn(doc int32) bool {
	_, found := m.variantIn(doc)
	return found
}

// unknown reports whether no document has the concept in any form.
func (m *match) unknown() bool { return len(m.variants) == 1 && len(m.variants[0].postings) == 0 }
