package rank

import (
	"cmp"
	"iter"
	"strings"

	"mesh/engine/embed"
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
	return k.best(cosines, k.background(k.sample(cosines)), n)
}

// BestOfFew is Best for a caller that has the cosines of only a few documents: those of a Shortlist, and of a sample.
func (k *Keywords) BestOfFew(cosines []float32, sample Sample, n int) []Candidate {
	sample.sum *= min(1, k.readable/mostlyReadable)
	return k.best(k.trusted(cosines), k.background(sample), n)
}

// Sample is what the cosines of a corpus add up to, or would if all were known. It leaves out those that are zero.
type Sample struct{ sum, count float32 }

// Add counts a cosine that stands for some number of documents.
func (s *Sample) Add(cosine, documents float32) {
	if cosine != 0 {
		s.sum += cosine * documents
		s.count += documents
	}
}

// Shortlist returns the top documents by keyword and by the cosines of sketches, which it overwrites.
func (k *Keywords) Shortlist(sketches []float32, n int) []Candidate {
	const keywordWeight = 0.17
	scores := k.trusted(sketches)
	weight := k.perFullMatch(keywordWeight)
	for doc, score := range k.scores {
		scores[doc] += weight * score
	}
	k.addExactBonus(scores)
	return Top(k.corpus, n, scores)
}

// Words lists the query's words for a sketch, rare ones counting more.
func (k *Keywords) Words() []embed.WeightedWord {
	var words []embed.WeightedWord
	for _, m := range k.concepts {
		if m.Kind != Identifier {
			words = append(words, embed.WeightedWord{Text: m.Text, Weight: m.worth})
		}
	}
	return words
}

func (k *Keywords) addExactBonus(scores []float32) {
	for doc := range k.exactMatches() {
		scores[doc] += exactBonus / float32(k.words)
	}
}

func (k *Keywords) best(cosines []float32, background float32, n int) []Candidate {
	weight := k.perFullMatch(keywordWeight(k.closest(cosines), background))
	for doc, cosine := range cosines {
		k.scores[doc] = cosine + weight*k.scores[doc]
	}
	k.addExactBonus(k.scores)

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
func (k *Keywords) background(sample Sample) float32 {
	// A small corpus says little of the background, so the mean counts some unrelated documents too.
	const priorDocs = 20
	return max(sample.sum/(sample.count+priorDocs), k.calibration.Background)
}

func (k *Keywords) sample(cosines []float32) (sample Sample) {
	for doc := range k.corpus.sample() {
		sample.Add(cosines[doc], 1)
	}
	return sample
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
