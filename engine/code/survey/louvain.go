package survey

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/community"
	"gonum.org/v1/gonum/graph/simple"

	"mesh/engine/code/index"
)

// louvain merges regions into communities by the Louvain method, largest first. A region that is tied to nothing is in none.
func louvain(regions []region, uses map[regionPair]int) []region {
	const resolution = 1.75
	if len(uses) == 0 {
		return nil
	}
	fixedSeed := rand.NewPCG(1, 1)
	found := community.Modularize(weightedGraph(regions, uses), resolution, fixedSeed)

	var groups []region
	for _, members := range found.Communities() {
		if len(members) > 0 {
			groups = append(groups, merge(regions, members))
		}
	}
	slices.SortFunc(groups, largestFirst)
	return groups
}

// weightedGraph ties regions by their uses of each other. Its weights are whole
// numbers, which add up alike in any order and so keep the result stable.
func weightedGraph(regions []region, uses map[regionPair]int) *simple.WeightedUndirectedGraph {
	const scale, sameFolderFactor = 1024, 3
	users := make([]float64, len(regions))
	for pair := range uses {
		users[pair.to]++
	}

	g := simple.NewWeightedUndirectedGraph(0, 0)
	for pair, n := range uses {
		// To use what everything uses says little.
		weight := scale * math.Sqrt(float64(n)) / users[pair.to]
		if commonFolder(regions[pair.from].files) == commonFolder(regions[pair.to].files) {
			weight *= sameFolderFactor
		}
		from, to := simple.Node(pair.from), simple.Node(pair.to)
		otherWay, _ := g.Weight(from.ID(), to.ID())
		g.SetWeightedEdge(g.NewWeightedEdge(from, to, otherWay+math.Ceil(weight)))
	}
	return g
}

func merge(regions []region, members []graph.Node) region {
	var group region
	for _, node := range members {
		member := regions[node.ID()]
		group.files = append(group.files, member.files...)
		group.lines += member.lines
	}
	slices.SortFunc(group.files, func(a, b *index.File) int { return cmp.Compare(a.Path, b.Path) })
	return group
}
