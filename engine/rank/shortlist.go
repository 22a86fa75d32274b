package rank

// Exhaustive is the most documents among which every cosine is worth taking.
const Exhaustive = 30_000

// IsLarge reports whether Best needs only the cosines of a shortlist and of RequiredDocs.
// Documents that are not admitted count too, since their vectors are stored among the others.
func (c Corpus) IsLarge() bool { return len(c.Admitted)-1 > Exhaustive }

// Boost is the most that a query's words add to each document's cosine. The zero Boost adds nothing.
type Boost struct {
	scores []float32
	weight float32
}

// Boost is for drawing up a shortlist.
func (k *Keywords) Boost() Boost {
	return Boost{scores: k.scores, weight: k.perFullMatch(maxKeywordWeight)}
}

// Of is one document's boost.
func (b Boost) Of(doc int) float32 {
	if doc >= len(b.scores) {
		return 0
	}
	return b.weight * b.scores[doc]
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
