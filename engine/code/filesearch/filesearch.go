// Package filesearch names the files to work on for a task in plain words, by their text and their past. It needs no model.
package filesearch

import (
	"cmp"
	"context"
	"math"
	"slices"

	"mesh/engine/code/history"
	"mesh/engine/code/index"
)

// Hit is a file that a task is likely to change.
type Hit struct {
	Path string `json:"path"`
	Why  string `json:"why"`

	Outlined bool `json:"-"` // a lookup can show it
}

// A signal is one kind of evidence for a file.
type signal int

const (
	textWords   signal = iota // its text has the task's words
	pathWords                 // its path has them
	definition                // it defines a name that the task gives
	pastCommits               // commits that read like the task changed it
	companions                // it changes together with the files that lead
	signals                   // how many there are
)

// weights make each signal's value a part of the log odds that a task changes the file.
// They were fitted to the replay that docs/accuracy.md describes.
func weights() [signals]float64 {
	return [signals]float64{
		textWords:   4.0,
		pathWords:   1.7,
		definition:  0.9,
		pastCommits: 1.8,
		companions:  0.3,
	}
}

// candidate is a file with the evidence for it.
type candidate struct {
	*index.Content

	values [signals]float64 // 0 where a signal says nothing
	score  float64

	defines, commit, companion string // the best example of each, for the reason
}

func (c *candidate) hasEvidence() bool { return c.values != [signals]float64{} }

// search is one task's candidates.
type search struct {
	task   task
	files  []*candidate
	byPath map[string]*candidate
	worths map[index.Term]float64 // how much each of the task's words tells in a file's text
}

// Find returns up to n files for a task, best first.
func Find(ctx context.Context, g *index.Graph, h *history.History, text string, n int) ([]Hit, error) {
	corpus, err := g.Contents(ctx)
	if err != nil {
		return nil, err
	}
	s := newSearch(parseTask(text), corpus)
	if err := s.weighWords(h); err != nil {
		return nil, err
	}
	s.matchWords(corpus)
	s.matchDefinitions(g)
	if err := s.matchCommits(h); err != nil {
		return nil, err
	}
	s.addCompanions(h)

	hits := []Hit{}
	ranked := s.ranked()
	for _, c := range ranked[:min(len(ranked), n)] {
		hits = append(hits, Hit{Path: c.Path, Why: s.why(c), Outlined: g.File(c.Path).Outline() != nil})
	}
	return hits, nil
}

// ByWords returns the paths of the files that have at least so many of a text's words, best first.
func ByWords(corpus *index.Corpus, text string, fewestWords int) (paths []string) {
	match := matchWords(corpus, parseTask(text).words)
	var s search
	for place, shared := range match.shared {
		if int(shared) >= fewestWords {
			c := &candidate{Content: corpus.Files[place]}
			match.credit(c, place)
			s.files = append(s.files, c)
		}
	}
	for _, c := range s.ranked() {
		paths = append(paths, c.Path)
	}
	return paths
}

// newSearch makes every file a candidate.
func newSearch(t task, corpus *index.Corpus) *search {
	s := &search{task: t, files: make([]*candidate, len(corpus.Files)), byPath: make(map[string]*candidate, len(corpus.Files))}
	all := make([]candidate, len(corpus.Files))
	for i, content := range corpus.Files {
		all[i].Content = content
		s.files[i] = &all[i]
		s.byPath[content.Path] = &all[i]
	}
	return s
}

// matchWords scores each file's text and path.
func (s *search) matchWords(corpus *index.Corpus) {
	match := matchWords(corpus, s.task.words)
	s.worths = match.text.worths
	for place, c := range s.files {
		match.credit(c, place)
	}
}

// ranked scores the files by the signals so far, and returns those with evidence, best first.
func (s *search) ranked() []*candidate {
	var ranked []*candidate
	for _, c := range s.files {
		if !c.hasEvidence() {
			continue
		}
		c.score = priorOf(c.Content)
		for signal, weight := range weights() {
			c.score += weight * c.values[signal]
		}
		ranked = append(ranked, c)
	}
	slices.SortFunc(ranked, func(a, b *candidate) int {
		if a.score == b.score {
			return cmp.Compare(a.Path, b.Path)
		}
		return cmp.Compare(b.score, a.score)
	})
	return ranked
}

// priorOf puts code before its tests and documents, which repeat its words and change with it.
func priorOf(c *index.Content) float64 {
	const aside = -2
	if c.IsAside {
		return aside
	}
	return 0
}

// scaleToBest divides a signal's values by the highest, so that it weighs the same for a long task and a short one.
func (s *search) scaleToBest(signal signal) {
	best := math.SmallestNonzeroFloat64
	for _, c := range s.files {
		best = max(best, c.values[signal])
	}
	for _, c := range s.files {
		c.values[signal] /= best
	}
}
