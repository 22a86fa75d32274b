package survey

import (
	"cmp"
	"math"
	"slices"
	"time"

	"mesh/engine/code/history"
	"mesh/engine/code/index"
)

// Hotspot is a file that changes often, and is large or much depended on.
type Hotspot struct {
	Path    string `json:"path"`
	Commits int    `json:"commits"`
	Authors int    `json:"authors"`
	Lines   int    `json:"lines"`
	UsedBy  int    `json:"used_by_files"`
	Last    string `json:"last"`
}

func (sc *scope) hotspots(h *history.History) draft {
	spots := sc.rankHotspots(h)
	if len(spots) == 0 {
		return justSummary(noHistory)
	}
	return func(n int) Map {
		m := Map{Summary: []string{"Files by recent commits, weighted by size and by how many files use them."}}
		m.Hotspots = truncate(&m, spots, n, "file")
		return m
	}
}

// rankHotspots lists the files that have changed, the hottest first.
func (sc *scope) rankHotspots(h *history.History) []Hotspot {
	users := map[*index.File]int{}
	for _, use := range sc.fileUses(sc.users) {
		users[use.to]++
	}

	changes := h.Changes()
	var spots []Hotspot
	for _, f := range sc.core {
		churn, changed := changes[f.Path]
		if !changed {
			continue
		}
		spots = append(spots, Hotspot{
			Path:    f.Path,
			Commits: churn.Commits,
			Authors: churn.Authors,
			Lines:   f.Lines,
			UsedBy:  users[f],
			Last:    churn.Last.Format(time.DateOnly),
		})
	}
	slices.SortStableFunc(spots, func(a, b Hotspot) int { return cmp.Compare(b.heat(), a.heat()) })
	return spots
}

// heat goes mostly by commits, less by size, and least by users.
func (s Hotspot) heat() float64 {
	return float64(s.Commits) * math.Sqrt(float64(s.Lines)) * math.Log(float64(10+s.UsedBy))
}
