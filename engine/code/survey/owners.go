package survey

import (
	"math"
	"time"

	"mesh/engine/code/history"
	"mesh/engine/code/index"
)

// Owner is one author's part in the work on some files.
type Owner struct {
	Name    string `json:"name"`
	Percent int    `json:"percent"`
	Last    string `json:"last"`
}

// Area is a main folder, and who knows it best.
type Area struct {
	Path   string  `json:"path"`
	Owners []Owner `json:"owners"`
}

func (sc *scope) owners(h *history.History) draft {
	const ownersPerArea = 3
	overall := ownersOf(h, sc.files)
	if len(overall) == 0 {
		return justSummary(noHistory)
	}

	var areas []Area
	if regions := regionsOf(sc.core, mainFolders); len(regions) > 1 {
		for _, r := range regions {
			owners := ownersOf(h, r.files)
			if len(owners) > 0 {
				areas = append(areas, Area{Path: r.path, Owners: head(owners, ownersPerArea)})
			}
		}
	}
	return func(n int) Map {
		m := Map{Summary: []string{"Shares of recent commits, which count half as much with each year."}}
		m.Owners = truncate(&m, overall, (n+1)/2, "author")
		m.Areas = truncate(&m, areas, n/2, "folder")
		return m
	}
}

// ownersOf leaves out the authors whose share rounds to nothing.
func ownersOf(h *history.History, files []*index.File) []Owner {
	var owners []Owner
	for _, o := range h.Owners(pathsOf(files)) {
		share := int(math.Round(100 * o.Share))
		if share > 0 {
			owners = append(owners, Owner{Name: o.Name, Percent: share, Last: o.Last.Format(time.DateOnly)})
		}
	}
	return owners
}
