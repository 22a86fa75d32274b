package filesearch

import (
	"cmp"
	"math"
	"slices"

	"mesh/engine/code/history"
)

// weighWords gives each word the share of the commits that used it in which a changed file has it.
// That tells words such as "fix" and "improve" from those that name something in the code.
func (s *search) weighWords(h *history.History) error {
	const newestCommits = 100
	const assumedCommits, assumedShare = 3, 0.8 // for a word that few commits have used
	for i := range s.task.words {
		k := &s.task.words[i]
		changes, err := h.FilesChangedFor(k.Stem, newestCommits)
		if err != nil {
			return err
		}
		hasWord := func(path string) bool {
			c := s.byPath[path]
			return c != nil && c.inText(k)+c.inPath(k) > 0
		}
		borneOut := assumedCommits * assumedShare
		for _, files := range changes {
			if slices.ContainsFunc(files, hasWord) {
				borneOut++
			}
		}
		k.weight = borneOut / float64(len(changes)+assumedCommits)
	}
	return nil
}

// matchCommits credits the files of the commits that read most like the task. The closest count for far more.
func (s *search) matchCommits(h *history.History) error {
	const mostCommits, halfLife = 200, 2000 // in commits
	const sharpness = 3
	matches, err := h.Like(s.task.text, mostCommits)
	if err != nil {
		return err
	}
	for _, m := range matches {
		likeness := math.Pow(m.Score/matches[0].Score, sharpness)
		credit := likeness * m.Weight * math.Exp2(-float64(m.Age)/halfLife) / math.Sqrt(float64(len(m.Files)))
		for _, path := range m.Files {
			if c := s.byPath[path]; c != nil {
				c.values[pastCommits] += credit
				c.commit = cmp.Or(c.commit, m.Subject)
			}
		}
	}
	for _, c := range s.files {
		c.values[pastCommits] = math.Sqrt(c.values[pastCommits])
	}
	s.scaleToBest(pastCommits)
	return nil
}

// addCompanions has the leading files pass on their chances to the other matches that change together with them.
func (s *search) addCompanions(h *history.History) {
	const mostLeaders, faintChance = 20, 0.001
	ranked := s.ranked()
	leaders := ranked[:min(len(ranked), mostLeaders)]
	odds := func(c *candidate) float64 { return math.Exp(c.score - leaders[0].score) }
	total := 0.0
	for _, leader := range leaders {
		total += odds(leader)
	}

	for _, leader := range leaders {
		chance := odds(leader) / total
		for path, companion := range h.Companions(leader.Path) {
			c := s.byPath[path]
			if c == nil || !c.hasEvidence() {
				continue
			}
			passed := chance * companion.Share
			if passed > c.values[companions] {
				c.companion = leader.Path
			}
			c.values[companions] += passed
		}
	}
	for _, c := range ranked {
		c.values[companions] = math.Log1p(c.values[companions] / faintChance)
		// No file may pass the first on the strength of what that one gave it.
		ranked[0].values[companions] = max(ranked[0].values[companions], c.values[companions])
	}
}
