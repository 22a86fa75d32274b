package survey

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/community"
	"gonum.org/v1/gonum/graph/simple"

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

// nodes are what communities are made of: folders, and the single files of the largest while there is room.
// gonum's Louvain takes time by the square of their number.
func (t *terrain) nodes() (nodes []region) {
	const wanted, fewPackages = 500, 8
	regions := regionsOf(t.core, wanted)
	room := wanted - len(regions)
	for _, r := range regions {
		isPackage := r.files[0].Language == "Go" && len(regions) > fewPackages // its files are of a piece
		if isPackage || len(r.files) > room && len(regions) > 1 || len(r.files) > 4*wanted {
			nodes = append(nodes, r)
			continue
		}
		room -= len(r.files) - 1
		for _, f := range r.files {
			nodes = append(nodes, region{f.Path, []*index.File{f}, f.Lines})
		}
	}
	return nodes
}

// divide finds the communities' files, and the links between them.
func (t *terrain) divide() ([]region, []Link) {
	regions, uses := t.nodes(), t.fileUses(t.core)
	groups := louvain(regions, weigh(uses, regions))
	return groups, chiefLinks(weigh(uses, groups))
}

func (t *terrain) communities() draft {
	groups, links := t.divide()
	if len(groups) == 0 {
		return saying("The code here does not divide into communities.")
	}
	var communities []Community
	grouped, sizes, total := 0, linesByFolder(t.core), linesOf(t.core)
	for i, key := range keySymbols(t.ranking(), groups, 4) {
		communities = append(communities, Community{i + 1, label(groups[i], sizes, total), len(groups[i].files), groups[i].lines, key})
		grouped += len(groups[i].files)
	}
	summary := fmt.Sprintf("%s, holding %d%% of the files outside tests and examples.", count(len(groups), "community"), percent(grouped, len(t.core)))
	return func(n int) Map {
		m := Map{Summary: []string{summary}}
		m.Communities = first(&m, communities, n, "community")
		between := without(links, func(l Link) bool { return max(l.From, l.To) > n })
		m.Links = first(&m, between, 2*n, "link")
		return m
	}
}

// fileUses lists the pairs of files of which the first surely uses the second.
func (t *terrain) fileUses(users []*index.File) (uses [][2]*index.File) {
	for _, f := range users {
		seen := map[*index.File]bool{f: true}
		for e := range t.Edges(f) {
			if !seen[e.To.File] && isSure(e) {
				seen[e.To.File], uses = true, append(uses, [2]*index.File{f, e.To.File})
			}
		}
	}
	return uses
}

// weigh counts the uses from each region to each other one.
func weigh(uses [][2]*index.File, regions []region) map[[2]int]int {
	places, weights := placesOf(regions), map[[2]int]int{}
	for _, use := range uses {
		from, fromInside := places[use[0]]
		if to, toInside := places[use[1]]; fromInside && toInside && from != to {
			weights[[2]int{from, to}]++
		}
	}
	return weights
}

// louvain merges regions into communities, largest first. One that is tied to nothing is in none.
func louvain(regions []region, weights map[[2]int]int) (groups []region) {
	const resolution, scale, neighbourly = 1.75, 1024, 3
	users := make([]float64, len(regions))
	for pair := range weights {
		users[pair[1]]++
	}
	g := simple.NewWeightedUndirectedGraph(0, 0)
	for pair, n := range weights {
		// To use what everything uses says little. Whole numbers add up alike in any order, which keeps the result stable.
		back, _ := g.Weight(int64(pair[0]), int64(pair[1]))
		weight := scale * math.Sqrt(float64(n)) / users[pair[1]]
		if commonFolder(regions[pair[0]].files) == commonFolder(regions[pair[1]].files) {
			weight *= neighbourly
		}
		g.SetWeightedEdge(g.NewWeightedEdge(simple.Node(pair[0]), simple.Node(pair[1]), back+math.Ceil(weight)))
	}
	if g.Nodes().Len() == 0 {
		return nil
	}
	for _, members := range community.Modularize(g, resolution, rand.NewPCG(1, 1)).Communities() {
		if len(members) > 0 {
			groups = append(groups, merge(regions, members))
		}
	}
	slices.SortFunc(groups, largestFirst)
	return groups
}

func merge(regions []region, members []graph.Node) (group region) {
	for _, node := range members {
		group.files, group.lines = append(group.files, regions[node.ID()].files...), group.lines+regions[node.ID()].lines
	}
	slices.SortFunc(group.files, func(a, b *index.File) int { return cmp.Compare(a.Path, b.Path) })
	return group
}

func chiefLinks(weights map[[2]int]int) (links []Link) {
	for pair, weight := range weights {
		links = append(links, Link{pair[0] + 1, pair[1] + 1, weight})
	}
	slices.SortFunc(links, func(a, b Link) int { return cmp.Or(b.Weight-a.Weight, a.From-b.From, a.To-b.To) })
	return links
}
