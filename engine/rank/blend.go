package rank

import (
	"cmp"
	"iter"
	"strings"
)

// maxKeywordWeight is what holding every word of the query adds to a cosine, when the model finds nothing close.
const maxKeywordWeight = 0.8

// exactBonus is shared among the query's words, and goes to the documents that have one of its identifiers or codes.
const exactBonus = 0.6

// BestByKeyword returns the top documents by keyword alone.
func (k *Keywords) BestByKeyword(n int) []Candidate {
	return Top(k.corpus, n, k.scores)
}

// Best returns the top documents by keyword and meaning together. cosines may be nil. Call it once, since it overwrites the keyword scores.
func (k *Keywords) Best(cosines []float32, n int) []Candidate {
	cosines = k.trusted(cosines)
	background := k.background(cosines)
	weight := k.perFullMatch(keywordWeight(k.closest(cosines), background))
	for doc, cosine := range cosines {
		k.scores[doc] = cosine + weight*k.scores[doc]
	}
	for doc := range k.exactMatches() {
		k.scores[doc] += exactBonus / float32(k.words)
	}

	top := Top(k.corpus, n, k.scores)
	for i := range top {
		c := &top[i]
		c.Cosine = cosines[c.Doc]
		c.meansTheSame = c.Cosine >= k.calibration.MatchesMeaning
		c.closeness = (c.Cosine - background) / (1 - background)
		c.strength = (c.Score - background) / (1 - background)
		k.Explain(c)
	}
	return top
}

// trusted scales the cosines down if the model cannot read most of the query, and to zero if it can read none of it.
func (k *Keywords) trusted(cosines []float32) []float32 {
	if cosines != nil && k.readable >= mostlyReadable {
		return cosines
	}
	scaled := make([]float32, len(k.scores))
	for doc, cosine := range cosines {
		scaled[doc] = cosine * k.readable / mostlyReadable
	}
	return scaled
}

// keywordWeight lets the words make up for the model's doubt, which is 1 if the closest document
// is no closer than the background, and 0 if it says just what the query says.
func keywordWeight(closest, background float32) float32 {
	const (
		leastDoubt = 0.1 // the words still settle a tie
		steepness  = 1.2
	)
	doubt := min(1, max(leastDoubt, (1-closest)/(1-background)))
	return min(maxKeywordWeight, steepness*doubt*doubt*doubt)
}

// perFullMatch scales a weight so that a document with every word of the query gains just that much.
func (k *Keywords) perFullMatch(weight float32) float32 {
	const nearlyZero = 1e-6
	return weight / max(k.total, nearlyZero)
}

func (k *Keywords) closest(cosines []float32) float32 {
	best := Top(k.corpus, 1, cosines)
	if len(best) == 0 {
		return 0
	}
	return best[0].Score
}

// background is the query's similarity to the corpus at large.
func (k *Keywords) background(cosines []float32) float32 {
	// A small corpus says little of the background, so the mean counts some unrelated documents too.
	const priorDocs = 20
	var sum float32
	counted := priorDocs
	for doc := range k.corpus.sample() {
		if cosines[doc] != 0 {
			sum += cosines[doc]
			counted++
		}
	}
	return max(sum/float32(counted), k.calibration.Background)
}

// exactMatches lists the few documents that have an identifier or code from the query, once for each. To the
// model ERR_4821 and ERR_4812 are the same thing, and a long text is not about either.
func (k *Keywords) exactMatches() iter.Seq[int32] {
	const few = 20
	return func(yield func(int32) bool) {
		for _, m := range k.concepts {
			own := m.variants[0].postings
			isCode := m.Kind == Identifier || m.Kind == Word && len(m.Text) > 2 && strings.ContainsAny(m.Text, digits)
			if !isCode || len(own) > few {
				continue
			}
			for _, p := range own {
				if !yield(p.Doc) {
					return
				}
			}
		}
	}
}

// Explain fills in which of the query's words a candidate holds.
func (k *Keywords) Explain(c *Candidate) {
	for i := range k.concepts {
		m := &k.concepts[i]
		v, found := m.variantIn(c.Doc)
		if !found {
			continue
		}
		c.Coverage += m.worth / k.total
		if m.Name && m.Kind == Identifier && v.weight == 1 {
			c.Exact = true
		}
		if m.Kind != Identifier {
			c.Words = append(c.Words, cmp.Or(v.correction, m.Text))
		}
		if v.correction != "" {
			if c.Corrections == nil {
				c.Corrections = map[string]string{}
			}
			c.Corrections[m.Text] = v.correction
		}
	}
}
