package filesearch

import (
	"cmp"
	"slices"
	"strings"

	"mesh/engine/guard"
	"mesh/engine/rank"
)

// reason is a clause about a file, and how much it added to the score.
type reason struct {
	lead, example string // with no example, it does not hold
	strength      float64
}

// why gives the two strongest reasons for a file.
func (s *search) why(c *candidate) string {
	const mostReasons, longestSubject = 2, 72
	part := func(signal signal) float64 { return weights()[signal] * c.values[signal] }

	inPath := s.wordsWhere(func(k *keyword) bool { return c.inPath(k) > 0 })
	inText := s.wordsWhere(func(k *keyword) bool { return c.inText(k) > 0 && c.inPath(k) == 0 })
	ofText := reason{"mentions ", inText, part(textWords)}
	if c.defines != "" {
		ofText = reason{"defines ", c.defines, part(textWords) + part(definition)}
	}
	reasons := []reason{
		ofText,
		{"path has ", inPath, part(pathWords)},
		{"changed in ", quoted(guard.Abridged(c.commit, longestSubject)), part(pastCommits)},
		{"has changed with ", c.companion, 0}, // it says nothing of the task, so it comes last
	}
	reasons = slices.DeleteFunc(reasons, func(r reason) bool { return r.example == "" })
	slices.SortStableFunc(reasons, func(a, b reason) int { return cmp.Compare(b.strength, a.strength) })

	var clauses []string
	for _, r := range reasons[:min(len(reasons), mostReasons)] {
		clauses = append(clauses, r.lead+r.example)
	}
	return strings.Join(clauses, "; ")
}

func quoted(text string) string {
	if text == "" {
		return ""
	}
	return `"` + text + `"`
}

// wordsWhere lists the most telling of the task's words that pass a test.
func (s *search) wordsWhere(holds func(*keyword) bool) string {
	const mostWords = 3
	held := slices.DeleteFunc(slices.Clone(s.task.words), func(k keyword) bool { return !holds(&k) })
	// A whole identifier has lost its separators, so its parts read better.
	isWhole := func(k keyword) bool { return k.Kind == rank.Identifier }
	if parts := slices.DeleteFunc(slices.Clone(held), isWhole); len(parts) > 0 {
		held = parts
	}
	slices.SortStableFunc(held, func(a, b keyword) int { return cmp.Compare(s.worths[b.Hash], s.worths[a.Hash]) })

	var words []string
	for _, k := range held[:min(len(held), mostWords)] {
		words = append(words, k.Text)
	}
	return strings.Join(words, ", ")
}
