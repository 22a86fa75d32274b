package history

import (
	"math"
	"slices"
	"strings"

	"mesh/engine/internal/store"
	"mesh/engine/rank"
)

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

// upTo is a copy without the documents after one. Adding to it leaves the original alone.
func (p postings) upTo(doc int32) postings {
	kept := make(postings, len(p))
	for term, list := range p {
		end := len(list)
		for end > 0 && list[end-1].Doc > doc {
			end--
		}
		if end > 0 {
			kept[term] = slices.Clip(list[:end])
		}
	}
	return kept
}

// searchable is the postings of a history's commits.
type searchable struct {
	postings postings
	seqs     []int64 // of those commits, oldest first
}

// sharedWith copies the part that holds for another history too. After a commit or a rebase, that is nearly all.
func (s searchable) sharedWith(commits []commit) searchable {
	shared := 0
	for shared < min(len(s.seqs), len(commits)) && s.seqs[shared] == commits[shared].seq {
		shared++
	}
	if shared == 0 {
		return searchable{postings: postings{}}
	}
	return searchable{s.postings.upTo(int32(shared)), slices.Clip(s.seqs[:shared])}
}

func (h *History) searchableSoFar() searchable {
	h.searchableMu.Lock()
	defer h.searchableMu.Unlock()
	return h.searchable
}

// loadPostings reads the terms of the commits that an earlier history did not have.
func (h *History) loadPostings() (postings, error) {
	h.searchableMu.Lock()
	defer h.searchableMu.Unlock()
	if h.isSearchable {
		return h.searchable.postings, nil
	}

	s := h.searchable.sharedWith(h.commits)
	for batch := range slices.Chunk(h.commits[len(s.seqs):], batchSize) {
		terms, err := termsOf(h.db, batch)
		if err != nil {
			return nil, err
		}
		for _, c := range batch {
			s.seqs = append(s.seqs, c.seq)
			s.postings.add(int32(len(s.seqs)), strings.Fields(terms[c.seq]))
		}
	}
	h.searchable = s
	h.isSearchable = true
	return s.postings, nil
}

// termsOf gives each commit's terms, by its seq.
func termsOf(db *store.DB, commits []commit) (map[int64]string, error) {
	seqs := make([]int64, len(commits))
	for i, c := range commits {
		seqs[i] = c.seq
	}
	bySeq := make(map[int64]string, len(commits))
	err := store.Each(db, func(row store.Row) error {
		var seq int64
		var terms string
		err := row.Scan(&seq, &terms)
		bySeq[seq] = terms
		return err
	}, "SELECT seq, terms FROM terms WHERE seq IN (SELECT value FROM json_each(?))", store.List(seqs))
	return bySeq, err
}
