package history

import (
	"fmt"
	"math"
	"slices"
)

// Companion is how a file has changed together with another.
type Companion struct {
	// Share is its part in the other file's commits, from 0 to 1. Recent ones count more, and so do those of few files.
	Share float64

	lately, ever tally
}

// tally counts some of a file's commits, and those of them that changed its companion too.
type tally struct{ together, all int }

const (
	lastCommits = 20 // of a file, which count as lately
	ownHalfLife = 25 // commits of a file, after which an earlier one counts half
)

// Companions gives the existing files that were changed together with one. Sweeping commits do not count.
func (h *History) Companions(path string) map[string]Companion {
	const doubt = 0.5 // as if there were one more small commit, so that a short past proves less
	companions := map[string]Companion{}
	if slices.Equal(h.commitsOf(path), []int32{0}) { // the first commit has whatever there was, related or not
		return companions
	}
	total := doubt
	commits := 0
	for _, i := range slices.Backward(h.commitsOf(path)) {
		c := &h.commits[i]
		if c.swept {
			continue
		}
		weight := c.weight * math.Exp2(-float64(commits)/ownHalfLife) / float64(max(1, len(c.files)-1))
		total += weight
		commits++
		for _, f := range c.files {
			if !f.exists || f.path == path {
				continue
			}
			companion := companions[f.path]
			companion.Share += weight
			companion.ever.together++
			if commits <= lastCommits {
				companion.lately.together++
			}
			companions[f.path] = companion
		}
	}

	for other, companion := range companions {
		companion.Share /= total
		companion.ever.all = commits
		companion.lately.all = min(commits, lastCommits)
		companions[other] = companion
	}
	return companions
}

// Lately is the part of the other file's last commits that changed this one too.
func (c Companion) Lately() float64 {
	return float64(c.lately.together) / float64(max(1, c.lately.all))
}

// IsUsual reports whether a change to the other file comes with a change to this one more often than not.
func (c Companion) IsUsual() bool {
	const (
		fewest     = 3
		leastShare = 0.1 // or it is only bots, formatters and large commits that change the two
	)
	return c.lately.together >= fewest && 2*c.lately.together > c.lately.all && c.Share >= leastShare
}

// Evidence words the count, as in "14 of its last 20 commits". whose is "its", or names the other file.
func (c Companion) Evidence(whose string) string {
	switch {
	case c.ever.all == 1:
		return whose + " only commit"
	case c.lately.together == 0:
		return fmt.Sprintf("%d of %s %d commits", c.ever.together, whose, c.ever.all)
	}
	return fmt.Sprintf("%d of %s last %d commits", c.lately.together, whose, c.lately.all)
}
