package rank

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// Candidate is a document's standing for one query.
type Candidate struct {
	Doc         int32
	Score       float32 // for ordering
	Cosine      float32 // zero without vectors
	Coverage    float32 // the share of the query's words that it holds, rare ones counting more
	Exact       bool    // it has an identifier or code from the query
	Words       []string
	Corrections map[string]string // typos in the query, and what they were taken for

	strength float32 // how far it stands out from the corpus
	gain     float32 // from a second look
}

// Top returns the n documents with the highest scores above zero, best first and of equals the newer.
func Top(corpus Corpus, n int, scores []float32) []Candidate {
	top := make([]Candidate, 0, n+1)
	floor := float32(0)
	for doc := len(corpus.Admitted) - 1; doc > 0; doc-- {
		s := scores[doc]
		if s <= floor || !corpus.Admitted[doc] {
			continue
		}
		at, _ := slices.BinarySearchFunc(top, s, func(c Candidate, s float32) int { return cmp.Or(cmp.Compare(s, c.Score), -1) })
		if top = slices.Insert(top, at, Candidate{Doc: int32(doc), Score: s}); len(top) > n {
			top, floor = top[:n], top[n-1].Score
		}
	}
	return top
}

// BestByKeyword returns the top documents by keyword alone.
func (k *Keywords) BestByKeyword(n int) []Candidate {
	return Top(k.corpus, n, k.scores)
}

// The more clearly the model singles a few documents out, the less the words need to add.
const mostForWords, leastForWords = 0.43, 0.09

func (k *Keywords) meaningWeight() float32 {
	if k.foreign {
		return 0.3
	}
	return 1
}

// Best returns the top documents by keyword and meaning together. cosines may be nil. Call it once.
func (k *Keywords) Best(cosines []float32, n int) []Candidate {
	if cosines == nil {
		cosines = make([]float32, len(k.scores))
	}
	meaning := k.meaningWeight()
	background, contrast := spread(cosines, k.corpus)
	words := ramp(contrast*meaning, 0.3, mostForWords, 0.42, leastForWords) / max(k.total, 1e-6)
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
		k.explain(c)
		c.strength = max(c.Score-meaning*background, c.Coverage*coverageStrength)
	}
	return top
}

// exactMatches rewards the few documents that have an identifier or code from the query. To the
// model ERR_4821 and ERR_4812 are the same thing, and a long text is not about either.
func (k *Keywords) exactMatches() iter.Seq2[int32, float32] {
	const few, bonus = 20, 0.6
	return func(yield func(int32, float32) bool) {
		for _, m := range k.concepts {
			own := m.variants[0].postings
			isCode := m.Kind == Identifier || m.Kind == Word && len(m.Text) > 2 && strings.ContainsAny(m.Text, digits)
			if !isCode || len(own) > few {
				continue
			}
			for _, p := range own {
				if !yield(p.Doc, bonus/float32(k.words)) {
					return
				}
			}
		}
	}
}

// spread is the query's similarity to the corpus at large, and how far above that the closest few lie.
func spread(cosines []float32, corpus Corpus) (background, contrast float32) {
	const few, leastBackground = 10, 0.05 // even unrelated sentences lie that close
	var sum, nearest float32
	counted := 20 // a small corpus says little of the background
	for doc := range corpus.sample() {
		if cosines[doc] != 0 {
			sum, counted = sum+cosines[doc], counted+1
		}
	}
	for _, c := range Top(corpus, few, cosines) {
		nearest += c.Score / few
	}
	background = sum / float32(counted)
	return max(background, leastBackground), nearest - background
}

// ramp is y0 up to x0, y1 from x1, and a straight line between.
func ramp(x, x0, y0, x1, y1 float32) float32 {
	return y0 + (y1-y0)*min(1, max(0, (x-x0)/(x1-x0)))
}

func (k *Keywords) explain(c *Candidate) {
	for i := range k.concepts {
		m := &k.concepts[i]
		v, found := m.heldBy(c.Doc)
		if !found {
			continue
		}
		c.Coverage += m.worth / k.total
		c.Exact = c.Exact || m.Name && m.Kind == Identifier && v.weight == 1
		if m.Kind != Identifier {
			c.Words = append(c.Words, cmp.Or(v.mended, m.Text))
		}
		if v.mended != "" {
			if c.Corrections == nil {
				c.Corrections = map[string]string{}
			}
			c.Corrections[m.Text] = v.mended
		}
	}
}

// Reason says in a few words why the document matched.
func (c Candidate) Reason() string {
	if len(c.Words) == 0 {
		return "meaning"
	}
	words := "words: " + strings.Join(c.Words[:min(len(c.Words), 3)], ", ")
	if c.Cosine >= 0.35 {
		return "meaning and " + words
	}
	return words
}
