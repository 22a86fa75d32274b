package survey

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"mesh/engine/code/history"
	"mesh/engine/code/index"
	"mesh/engine/git"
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

// Owner is one author's part in the work on some files.
type Owner struct {
	Name    string `json:"name"`
	Percent int    `json:"percent"`
	Last    string `json:"last"`
}

// Area is a chief folder, and who knows it best.
type Area struct {
	Path   string  `json:"path"`
	Owners []Owner `json:"owners"`
}

func withHistory(ctx context.Context, repo *git.Repo, under string, report func(history.History) draft) (draft, error) {
	if repo == nil {
		return saying("This report needs git history, and this folder is not a git repository."), nil
	}
	h, err := history.Read(ctx, repo, under)
	return report(h), err
}

const noHistory = "Git has no history to go by here: the code is uncommitted or came in one sweep, or the clone is shallow (git fetch --unshallow)."

func (t *terrain) hotspots(h history.History) draft {
	changes, users := h.Changes(), map[*index.File]int{}
	for _, use := range t.fileUses(t.users) {
		users[use[1]]++
	}
	var spots []Hotspot
	for _, f := range t.core {
		if churn, changed := changes[f.Path]; changed {
			spots = append(spots, Hotspot{f.Path, churn.Commits, churn.Authors, f.Lines, users[f], churn.Last.Format(time.DateOnly)})
		}
	}
	if len(spots) == 0 {
		return saying(noHistory)
	}
	slices.SortStableFunc(spots, func(a, b Hotspot) int { return cmp.Compare(b.heat(), a.heat()) })
	return func(n int) Map {
		m := Map{Summary: []string{"Files by recent commits, weighted by size and by how many files use them."}}
		m.Hotspots = first(&m, spots, n, "file")
		return m
	}
}

func (s Hotspot) heat() float64 {
	return float64(s.Commits) * math.Sqrt(float64(s.Lines)) * math.Log(float64(10+s.UsedBy))
}

func (t *terrain) owners(h history.History) draft {
	ownersOf := func(files []*index.File) (owners []Owner) {
		for _, o := range h.Owners(pathsOf(files)) {
			if share := int(math.Round(100 * o.Share)); share > 0 {
				owners = append(owners, Owner{o.Name, share, o.Last.Format(time.DateOnly)})
			}
		}
		return owners
	}
	overall := ownersOf(t.files)
	if len(overall) == 0 {
		return saying(noHistory)
	}
	var areas []Area
	if regions := regionsOf(t.core, chiefFolders); len(regions) > 1 {
		for _, r := range regions {
			if owners := head(ownersOf(r.files), 3); len(owners) > 0 {
				areas = append(areas, Area{r.path, owners})
			}
		}
	}
	return func(n int) Map {
		m := Map{Summary: []string{"Shares of recent commits, which count half as much with each year."}}
		m.Owners = first(&m, overall, (n+1)/2, "author")
		m.Areas = first(&m, areas, n/2, "folder")
		return m
	}
}
