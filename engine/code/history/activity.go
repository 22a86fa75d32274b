package history

import (
	"math"
	"slices"
	"time"
)

// Churn is how much a file has been changing.
type Churn struct {
	Commits, Authors int
	Last             time.Time
}

// recentCommits is how far back Changes counts.
const recentCommits = 5000

// Changes gives the recent churn of each file that has any. Bots, sweeping commits and renames do not count.
func (h *History) Changes() map[string]Churn {
	changes := map[string]Churn{}
	for path, f := range h.files {
		var churn Churn
		authors := map[string]bool{}
		for _, i := range f.commits {
			c := &h.commits[i]
			if c.swept || c.author == "" || h.age(i) >= recentCommits {
				continue
			}
			authors[c.author] = true
			churn.Commits++
			churn.Last = later(churn.Last, c.time())
		}
		churn.Authors = len(authors)
		if f.exists && churn.Commits > 0 {
			changes[path] = churn
		}
	}
	return changes
}

// ActivityOf is how busy a file has been: the sum of its commits' weights, which halve with every halfLife newer commits.
func (h *History) ActivityOf(path string, halfLife int) (activity float64) {
	const halvings = 10 // an older commit adds next to nothing
	for _, i := range slices.Backward(h.commitsOf(path)) {
		if h.age(i) >= halvings*halfLife {
			break
		}
		activity += h.faded(i, halfLife)
	}
	return activity
}

// age counts the commits that are newer than one. Unlike days, it means the same in a busy repository and a quiet one.
func (h *History) age(commit int32) int { return len(h.commits) - 1 - int(commit) }

// faded is a commit's weight, halved for every halfLife newer commits.
func (h *History) faded(commit int32, halfLife int) float64 {
	return h.commits[commit].weight * math.Exp2(-float64(h.age(commit))/float64(halfLife))
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
