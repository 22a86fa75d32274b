package history

import (
	"cmp"
	"slices"
	"strings"

	"mesh/engine/embed"
	"mesh/engine/rank"
)

// Match is a commit that reads like a query.
type Match struct {
	Subject string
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
	return rank.Match(index, corpus, query, embed.DefaultCalibration())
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
