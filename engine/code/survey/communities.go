package survey

import (
	"cmp"
	"fmt"
	"slices"

	"mesh/engine/code/index"
)

// Community is files that use each other more than they use the rest.
type Community struct {
	ID    int      `json:"id"` // from 1, largest first
	Label string   `json:"label"`
	Files int      `json:"files"`
	Lines int      `json:"lines"`
	Key   []string `json:"key,omitempty"`
}

// Link says that one community depends on another.
type Link struct {
	From   int `json:"from"`
	To     int `json:"to"`
	Weight int `json:"weight"` // how many pairs of files
}

func (sc *scope) communities() draft {
	const keysPerCommunity = 4
	groups, links := sc.findCommunities()
	if len(groups) == 0 {
		return justSummary("The code here does not divide into communities.")
	}

	labels := newLabeller(sc.core)
	var communities []Community
	groupedFiles := 0
	for i, key := range keySymbols(sc.ranking(), groups, keysPerCommunity) {
		community := describeCommunity(i, groups[i], labels)
		community.Key = key
		communities = append(communities, community)
		groupedFiles += community.Files
	}

	summary := fmt.Sprintf("%s, holding %d%% of the files outside tests and examples.",
		count(len(groups), "community"), percent(groupedFiles, len(sc.core)))
	return func(n int) Map {
		m := Map{Summary: []string{summary}}
		m.Communities = truncate(&m, communities, n, "community")
		betweenShown := without(links, func(l Link) bool { return max(l.From, l.To) > n })
		m.Links = truncate(&m, betweenShown, 2*n, "link")
		return m
	}
}

// describeCommunity describes the group at a place in the list of all.
func describeCommunity(at int, group region, labels labeller) Community {
	return Community{ID: at + 1, Label: labels.label(group), Files: len(group.files), Lines: group.lines}
}

// findCommunities returns each community's files, largest first, and the links between them, heaviest first.
func (sc *scope) findCommunities() ([]region, []Link) {
	nodes := sc.nodes()
	uses := sc.fileUses(sc.core)
	groups := louvain(nodes, countUses(uses, nodes))

	var links []Link
	for pair, weight := range countUses(uses, groups) {
		links = append(links, Link{From: pair.from + 1, To: pair.to + 1, Weight: weight})
	}
	slices.SortFunc(links, func(a, b Link) int { return cmp.Or(b.Weight-a.Weight, a.From-b.From, a.To-b.To) })
	return groups, links
}

// nodes lists what communities are made of: folders, and the single files of the largest while there is room.
// Their number is limited, because the time of gonum's Louvain grows with its square.
func (sc *scope) nodes() []region {
	const wanted, fewPackages, mostFilesOfOneFolder = 500, 8, 2000
	regions := regionsOf(sc.core, wanted)
	room := wanted - len(regions)

	var nodes []region
	for _, r := range regions {
		isGoPackage := r.files[0].Language == "Go" && len(regions) > fewPackages // its files belong together
		hasNoRoom := len(r.files) > room && len(regions) > 1
		if isGoPackage || hasNoRoom || len(r.files) > mostFilesOfOneFolder {
			nodes = append(nodes, r)
			continue
		}
		room -= len(r.files) - 1
		for _, f := range r.files {
			nodes = append(nodes, region{path: f.Path, files: []*index.File{f}, lines: f.Lines})
		}
	}
	return nodes
}

// regionPair is two places in a list of regions.
type regionPair struct{ from, to int }

// countUses counts the uses from each region to each other one.
func countUses(uses []fileUse, regions []region) map[regionPair]int {
	regionOf := regionIndexes(regions)
	counts := map[regionPair]int{}
	for _, use := range uses {
		from, hasFrom := regionOf[use.from]
		to, hasTo := regionOf[use.to]
		if hasFrom && hasTo && from != to {
			counts[regionPair{from, to}]++
		}
	}
	return counts
}
