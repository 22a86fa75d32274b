package rank

import (
	"cmp"
	"slices"
	"strings"
)

// Candidate is how well one document matches a query.
type Candidate struct {
	Doc      int32
	Score    float32 // for ordering
	Cosine   float32 // zero without vectors
	Coverage float32 // the share of the query's words that it holds, rare ones counting more
	Exact    bool    // it has an identifier or code from the query
	// Words lists the query's words that the document holds.
	Words       []string
	Corrections map[string]string // typos in the query, and what they were taken for

	meansTheSame bool    // its cosine alone is a reason for the match
	closeness    float32 // how far its cosine lies above the background
	strength     float32 // how far its score lies above the background
}

// Reason says in a few words why the document matched.
func (c Candidate) Reason() string {
	if len(c.Words) == 0 {
		return "meaning"
	}
	const shownWords = 3
	words := "words: " + strings.Join(c.Words[:min(len(c.Words), shownWords)], ", ")
	if c.meansTheSame {
		return "meaning and " + words
	}
	return words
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
		at, _ := slices.BinarySearchFunc(top, s, afterEquals)
		top = slices.Insert(top, at, Candidate{Doc: int32(doc), Score: s})
		if len(top) > n {
			top = top[:n]
			floor = top[n-1].Score
		}
	}
	return top
}

// afterEquals finds a score's place among candidates, best first, behind those that have the same.
func afterEquals(c Candidate, score float32) int { return cmp.Or(cmp.Compare(score, c.Score), -1) }
