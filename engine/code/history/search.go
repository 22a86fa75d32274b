package history

import (
	"math"
	"slices"
	"strings"
	"time"

	"mesh/engine/internal/store"
	"mesh/engine/rank"
)

// Match is a commit that reads like a query.
type Match struct {
	Subject string
	Time    time.Time
	Age     int      // how many commits are newer
	Files   []string // those that it added or edited, and that still exist
	Score   float64  // BM25
	Weight  float64  // how much it tells about each file, from 0 to 1: little for a bulk, bot or formatting commit

	commit *commit
}

// Like finds the n commits whose messages match a query's words best, best first.
func (h *History) Like(query string, n int) ([]Match, error) {
	if len(h.commits) == 0 {
		return nil, nil
	}
	index, err := h.loadPostings()
	if err != nil {
		return nil, err
	}
	corpus := rank.Corpus{Admitted: slices.Repeat([]bool{true}, len(h.commits)+1), Size: len(h.commits)}
	keywords, err := rank.Match(index, corpus, query)
	if err != nil {
		return nil, err
	}

	var matches []Match
	for _, found := range keywords.BestByKeyword(n) {
		c := &h.commits[found.Doc-1]
		matches = append(matches, Match{
			Subject: c.subject,
			Time:    c.time,
			Age:     h.age(found.Doc - 1),
			Files:   c.existingFiles(),
			Score:   float64(found.Score),
			Weight:  c.weight,
			commit:  c,
		})
	}
	return matches, nil
}

func (c *commit) existingFiles() (paths []string) {
	for _, f := range c.files {
		if f.exists {
			paths = append(paths, f.path)
		}
	}
	return paths
}

// postings lists the commits that hold each term. A commit's document number is one more than its place in the history.
type postings map[string][]rank.Posting

// Postings implements rank.Index.
func (p postings) Postings(terms []string) ([][]rank.Posting, error) {
	lists := make([][]rank.Posting, len(terms))
	for i, term := range terms {
		lists[i] = p[term]
	}
	return lists, nil
}

// Words implements rank.Index. Messages have too many typos of their own to correct a query by.
func (postings) Words(rune) ([]string, error) { return nil, nil }

func (h *History) loadPostings() (postings, error) {
	h.postingsMu.Lock()
	defer h.postingsMu.Unlock()
	if h.postings != nil {
		return h.postings, nil
	}

	termsBySeq := make(map[int64]string, len(h.commits))
	err := store.Each(h.db, func(row store.Row) error {
		var seq int64
		var terms string
		err := row.Scan(&seq, &terms)
		termsBySeq[seq] = terms
		return err
	}, "SELECT seq, terms FROM terms")
	if err != nil {
		return nil, err
	}
	h.postings = postings{}
	for i, c := range h.commits {
		h.postings.add(int32(i+1), strings.Fields(termsBySeq[c.seq]))
	}
	return h.postings, nil
}

// add takes in a document whose number is above all the others.
func (p postings) add(doc int32, terms []string) {
	length := uint8(min(len(terms), math.MaxUint8))
	for _, term := range terms {
		list := p[term]
		if last := len(list) - 1; last >= 0 && list[last].Doc == doc {
			list[last].Count++
			continue
		}
		p[term] = append(list, rank.Posting{Doc: doc, Count: 1, Length: length})
	}
}
