package rank

import (
	"cmp"
	"iter"
	"strings"
)

// BestByKeyword returns the top documents by keyword alone.
func (k *Keywords) BestByKeyword(n int) []Candidate {
	return Top(k.corpus, n, k.scores)
}

// meaningWeight is how far the cosines can be trusted for this query.
func (k *Keywords) meaningWeight() float32 {
	const unreadableWeight = 0.3
	if k.unreadable {
		return unreadableWeight
	}
	return 1
}

// perFullMatch scales a weight so that a document with every word of the query gains just that much.
func (k *Keywords) perFullMatch(weight float32) float32 {
	const nearlyZero = 1e-6
	return weight / max(k.total, nearlyZero)
}

// keywordWeight falls as the contrast rises: the more clearly the model singles a few documents out, the less the words need to add.
func (k *Keywords) keywordWeight(contrast float32) float32 {
	c := k.calibration
	clarity := min(1, max(0, (contrast-c.LowContrast)/(c.HighContrast-c.LowContrast)))
	return c.MaxKeywordWeight + (c.MinKeywordWeight-c.MaxKeywordWeight)*clarity
}

// Best returns the top documents by keyword and meaning together. cosines may be nil. Call it once, since it overwrites the keyword scores.
func (k *Keywords) Best(cosines []float32, n int) []Candidate {
	if cosines == nil {
		cosines = make([]float32, len(k.scores))
	}
	meaning := k.meaningWeight()
	background, contrast := k.spread(cosines)
	words := k.perFullMatch(k.keywordWeight(contrast * meaning))

	for doc, bonus := range k.exactMatches() {
		k.scores[doc] += bonus / words
	}
	for doc, cosine := range cosines {
		k.scores[doc] = meaning*cosine + words*k.scores[doc]
	}

	top := Top(k.corpus, n, k.scores)
	for i := range top {
		c := &top[i]
		c.Cosine = meaning * cosines[c.Doc]
		c.meansTheSame = c.Cosine >= k.calibration.MatchesMeaning
		k.Explain(c)
		c.strength = max(c.Score-meaning*background, c.Coverage*k.calibration.CoverageStrength)
	}
	return top
}

// exactMatches rewards the few documents that have an identifier or code from the query. To the
// model ERR_4821 and ERR_4812 are the same thing, and a long text is not about either.
func (k *Keywords) exactMatches() iter.Seq2[int32, float32] {
	const few = 20
	return func(yield func(int32, float32) bool) {
		for _, m := range k.concepts {
			own := m.variants[0].postings
			isCode := m.Kind == Identifier || m.Kind == Word && len(m.Text) > 2 && strings.ContainsAny(m.Text, digits)
			if !isCode || len(own) > few {
				continue
			}
			for _, p := range own {
				if !yield(p.Doc, k.calibration.ExactBonus/float32(k.words)) {
					return
				}
			}
		}
	}
}

// spread is the query's similarity to the corpus at large, and how far above that the closest few lie.
func (k *Keywords) spread(cosines []float32) (background, contrast float32) {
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
	background = sum / float32(counted)

	const few = 10
	var nearest float32
	for _, c := range Top(k.corpus, few, cosines) {
		nearest += c.Score / few
	}
	return max(background, k.calibration.Background), nearest - background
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
