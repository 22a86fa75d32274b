package code

import (
	"cmp"
	"slices"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// hop is an edge that a walk took.
type hop struct {
	index.Edge
	depth int
	repo  string
}

// upstream follows edges back, starting with some that lie at a depth. Only among those does it take
// guesses, and it goes no further from one. Tests often call only what is public, so while it has met none it goes on past the last depth.
func upstream(g *index.Graph, seeds []index.Symbol, edges []index.Edge, depth, last int) (hops []hop) {
	const searchForTests = 4
	seen := make([]bool, g.Size())
	for _, s := range seeds {
		seen[g.Number(s)] = true
	}
	for tested := false; len(edges) > 0; depth++ {
		var next []index.Symbol
		for _, e := range edges {
			if seen[g.Number(e.From)] {
				continue
			}
			seen[g.Number(e.From)], hops = true, append(hops, hop{Edge: e, depth: depth})
			if !e.Ambiguous && e.From.N > 0 {
				next = append(next, e.From)
			}
			tested = tested || !e.Ambiguous && e.From.File.IsTest()
		}
		if len(next) == 0 || depth >= last && (tested || depth >= last+searchForTests) {
			break
		}
		edges = slices.DeleteFunc(usesOf(g, next), func(e index.Edge) bool { return e.Ambiguous })
	}
	return hops
}

// upstreamIn finds what in another repository depends on the seeds, or on what depends on them here.
func upstreamIn(other Linked, g *index.Graph, seeds []index.Symbol, hops []hop, last int) (foreign []hop, err error) {
	depths := map[index.Symbol]int{}
	for _, s := range seeds {
		depths[s] = 0
	}
	targets := slices.Clone(seeds)
	for _, h := range hops {
		if h.depth < last && !h.Ambiguous && h.From.N > 0 {
			depths[h.From], targets = h.depth, append(targets, h.From)
		}
	}
	edges, err := other.UsesOf(g, only(targets, func(s index.Symbol) bool { return !s.File.IsTest() }))
	edges = withoutIdleImports(only(edges, isSure))
	var reached []index.Symbol
	for depth := range last {
		crossing := only(edges, func(e index.Edge) bool { return depths[e.To] == depth })
		for _, h := range upstream(other.Graph, reached, crossing, depth+1, last) {
			h.repo = other.Name
			foreign, reached = append(foreign, h), append(reached, h.From)
		}
	}
	return foreign, err
}

func downstream(g *index.Graph, seeds []index.Symbol, last int) (hops []hop) {
	depths := make([]int8, g.Size()) // from 1, for the seeds
	for _, s := range seeds {
		depths[g.Number(s)] = 1
	}
	for depth, frontier := 1, seeds; depth <= last; depth++ {
		var files []*index.File
		for _, s := range frontier {
			files = append(files, s.File)
		}
		slices.SortFunc(files, func(a, b *index.File) int { return cmp.Compare(a.Path, b.Path) })
		frontier = nil
		for e := range g.Edges(slices.Compact(files)...) {
			if int(depths[g.Number(e.From)]) != depth || depths[g.Number(e.To)] != 0 || e.Kind == outline.Belongs {
				continue
			}
			depths[g.Number(e.To)], hops = -1, append(hops, hop{Edge: e, depth: depth})
			if !e.Ambiguous {
				depths[g.Number(e.To)], frontier = int8(depth+1), append(frontier, e.To)
			}
		}
	}
	return hops
}
