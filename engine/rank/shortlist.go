package rank

import "iter"

// Exhaustive is the largest corpus in which every document's cosine is worth taking.
// In a larger one, Best needs only those of a shortlist and of RequiredDocs.
const Exhaustive = 30_000

// Boost is the most that a query's words add to each document's cosine. The zero Boost adds nothing.
type Boost struct {
	scores []float32
	weight float32
}

// Boost is for drawing up a shortlist.
func (k *Keywords) Boost() Boost {
	return Boost{k.scores, mostForWords / max(k.total, 1e-6) / k.meaningWeight()}
}

// Of is one document's boost.
func (l Boost) Of(doc int) float32 {
	if doc >= len(l.scores) {
		return 0
	}
	return l.weight * l.scores[doc]
}

// RequiredDocs lists the documents whose cosines Best reads, however unpromising they are.
func (k *Keywords) RequiredDocs() (docs []int) {
	for doc := range k.exactMatches() {
		docs = append(docs, int(doc))
	}
	for doc := range k.corpus.sample() {
		docs = append(docs, doc)
	}
	return docs
}

// sample is all of a corpus or, of a large one, an even spread.
func (f Corpus) sample() iter.Seq[int] {
	const sampled = 1000
	step := 1
	if f.Size > Exhaustive {
		step = f.Size / sampled
	}
	return func(yield func(int) bool) {
		for doc := 1; doc < len(f.Admitted); doc += step {
			if f.Admitted[doc] && !yield(doc) {
				return
			}
		}
	}
}
