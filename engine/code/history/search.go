package history

import (
	"cmp"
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
}

// Like finds the n commits whose messages match a query's words best, best first.
func (h *History) Like(query string, n int) ([]Match, error) {
	keywords, err := h.match(query)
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
		})
	}
	return matches, nil
}

// Found is a commit that a search found.
type Found struct {
	Commit
	Coverage float32 // the share of the query's words that it holds, rare ones counting more
}

// Search finds the n commits that match a query's words best, or the one whose hash it is. Chores come later.
func (h *History) Search(query string, n int) ([]Commit, error) {
	const shortestHash, shownFiles = 7, 5
	keywords, err := h.match(query)
	if err != nil {
		return nil, err
	}
	best := h.best(keywords, n)
	if len(query) >= shortestHash {
		hash := strings.ToLower(query)
		if i := slices.IndexFunc(h.commits, func(c commit) bool { return strings.HasPrefix(c.sha, hash) }); i >= 0 {
			best = []rank.Candidate{{Doc: int32(i + 1)}}
		}
	}

	found, err := h.found(keywords, best)
	if err != nil {
		return nil, err
	}
	commits := make([]Commit, len(found))
	for i, candidate := range best {
		files := h.commits[candidate.Doc-1].existingFiles()
		commits[i] = found[i].Commit
		commits[i].Files = files[:min(len(files), shownFiles)]
		commits[i].MoreFiles = len(files) - len(commits[i].Files)
	}
	return commits, nil
}

// Shortlist gives n commits whose meaning is worth comparing with a question's: those that
// match its words best and, if they are too few, the newest that give a reason.
func (h *History) Shortlist(question string, n int) ([]Found, error) {
	keywords, err := h.match(question)
	if err != nil {
		return nil, err
	}
	best := h.best(keywords, n)
	for doc := int32(len(h.commits)); doc > 0 && len(best) < n; doc-- {
		isListed := slices.ContainsFunc(best, func(c rank.Candidate) bool { return c.Doc == doc })
		if h.commits[doc-1].hasReason && !isListed {
			best = append(best, rank.Candidate{Doc: doc})
		}
	}
	return h.found(keywords, best)
}

func (h *History) match(query string) (*rank.Keywords, error) {
	index, err := h.loadPostings()
	if err != nil {
		return nil, err
	}
	corpus := rank.Corpus{Admitted: slices.Repeat([]bool{true}, len(h.commits)+1), Size: len(h.commits)}
	return rank.Match(index, corpus, query)
}

// best picks the n best matches. A bulk, bot or formatting commit needs a better match than others.
func (h *History) best(keywords *rank.Keywords, n int) []rank.Candidate {
	const candidatesPerHit, leastWeight = 4, 0.6
	best := keywords.BestByKeyword(candidatesPerHit * n)
	for i, c := range best {
		best[i].Score *= leastWeight + (1-leastWeight)*float32(h.commits[c.Doc-1].weight)
	}
	slices.SortStableFunc(best, func(a, b rank.Candidate) int { return cmp.Compare(b.Score, a.Score) })
	return best[:min(len(best), n)]
}

func (h *History) found(keywords *rank.Keywords, candidates []rank.Candidate) ([]Found, error) {
	found := make([]Found, len(candidates))
	for i, candidate := range candidates {
		c := &h.commits[candidate.Doc-1]
		body, err := h.bodyOf(c)
		if err != nil {
			return nil, err
		}
		keywords.Explain(&candidate)
		found[i] = Found{Commit: c.show(fromBestSentence(body, candidate.Words)), Coverage: candidate.Coverage}
	}
	return found, nil
}

// fromBestSentence drops the start of a body that is too long to show, up to the sentence with the most of some words.
func fromBestSentence(body string, words []string) string {
	if len(body) <= shownBody {
		return body
	}
	var start, bestStart, most int
	for sentence := range strings.SplitAfterSeq(body, ". ") {
		lower := strings.ToLower(sentence)
		held := len(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !strings.Contains(lower, word) }))
		if held > most {
			bestStart = start
			most = held
		}
		start += len(sentence)
	}
	if bestStart == 0 {
		return body
	}
	return "…" + body[bestStart:]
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
	if h.postings != nil || len(h.commits) == 0 {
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
