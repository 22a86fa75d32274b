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
	repo  string       // a linked one
	also  []index.Edge // the other edges from the same symbol that are as near and as sure
}

// upstream walks to what depends on the seeds, starting with some edges that lie at a depth.
//
// It takes guesses only among those first edges, and goes no further from one. Tests often call only
// what is public, so until it has met a test it goes on a little past the last depth.
func upstream(g *index.Graph, seeds []index.Symbol, edges []index.Edge, depth, lastDepth int) []hop {
	const extraDepthForTests = 4
	seen := make([]bool, g.Size())
	for _, s := range seeds {
		seen[g.Number(s)] = true
	}

	var hops []hop
	metTest := false
	for ; len(edges) > 0; depth++ {
		var next []index.Symbol
		places := map[index.Symbol]int{} // in hops, of those at this depth
		for _, e := range edges {
			if at, known := places[e.From]; known && hops[at].Ambiguous == e.Ambiguous {
				hops[at].also = append(hops[at].also, e)
			}
			if seen[g.Number(e.From)] {
				continue
			}
			places[e.From] = len(hops)
			seen[g.Number(e.From)] = true
			hops = append(hops, hop{Edge: e, depth: depth})
			if e.Ambiguous {
				continue
			}
			if e.From.N > 0 {
				next = append(next, e.From)
			}
			metTest = metTest || e.From.File.IsTest() && !isFixture(e.From)
		}

		deepEnough := metTest && depth >= lastDepth || depth >= lastDepth+extraDepthForTests
		if deepEnough {
			next = filter(next, isFixture) // the tests are those that ask for it
		}
		if len(next) == 0 {
			break
		}
		edges = slices.DeleteFunc(usesOf(g, next), func(e index.Edge) bool { return e.Ambiguous })
	}
	return hops
}

func isFixture(s index.Symbol) bool { return s.Def().Flags&outline.Fixture != 0 }

// upstream is the same walk within a linked repository.
func (l Linked) upstream(seeds []index.Symbol, edges []index.Edge, depth, lastDepth int) []hop {
	hops := upstream(l.Graph, seeds, edges, depth, lastDepth)
	for i := range hops {
		hops[i].repo = l.Name
	}
	return hops
}

// dependentsOf finds what in a linked repository depends on g's seeds, or on their dependents in g. It also gives the leads to the seeds.
func (l Linked) dependentsOf(g *index.Graph, seeds []index.Symbol, dependents []hop, lastDepth int) ([]hop, []index.Lead, error) {
	targets := slices.Clone(seeds)
	depths := map[index.Symbol]int{} // the seeds are at 0
	for _, h := range dependents {
		if h.depth < lastDepth && !h.Ambiguous && h.From.N > 0 {
			targets = append(targets, h.From)
			depths[h.From] = h.depth
		}
	}
	uses, err := l.UsesOf(g, filter(targets, isOutsideTests))
	if err != nil {
		return nil, nil, err
	}
	edges := withoutRedundantImports(filter(uses.Edges, isSure))
	leads := filter(foreignLeads(uses), func(lead index.Lead) bool { return depths[lead.To] == 0 })

	var hops []hop
	var reached []index.Symbol
	for depth := range lastDepth {
		crossing := filter(edges, func(e index.Edge) bool { return depths[e.To] == depth })
		for _, h := range l.upstream(reached, crossing, depth+1, lastDepth) {
			hops = append(hops, h)
			reached = append(reached, h.From)
		}
	}
	return hops, leads, nil
}

// foreignLeads gives another repository's uses that are not sure. Most of its code has nothing to do with this one's,
// so a use must be in a file that imports from here, or be of a name that is seldom met by chance.
func foreignLeads(uses index.Uses) []index.Lead {
	leads := slices.Clone(uses.Leads)
	for _, e := range uses.Edges {
		if !isSure(e) && e.Kind != outline.Belongs {
			leads = append(leads, index.Lead{Edge: e})
		}
	}
	return filter(leads, func(lead index.Lead) bool { return uses.Importers[lead.From.File] || isTellingName(lead.To.Def().Name) })
}

// downstream walks to what the seeds depend on. It goes no further from a guess.
func downstream(g *index.Graph, seeds []index.Symbol, lastDepth int) []hop {
	// By a symbol's number, this has the depth at which its own edges are followed, or one of these.
	const unseen, never = 0, -1
	followAt := make([]int8, g.Size())
	for _, s := range seeds {
		followAt[g.Number(s)] = 1
	}

	var hops []hop
	frontier := seeds
	for depth := 1; depth <= lastDepth; depth++ {
		var next []index.Symbol
		for e := range g.Edges(filesOf(frontier)...) {
			from, to := g.Number(e.From), g.Number(e.To)
			if int(followAt[from]) != depth || followAt[to] != unseen || e.Kind == outline.Belongs {
				continue
			}
			hops = append(hops, hop{Edge: e, depth: depth})
			if e.Ambiguous {
				followAt[to] = never
				continue
			}
			followAt[to] = int8(depth + 1)
			next = append(next, e.To)
		}
		frontier = next
	}
	return hops
}

// filesOf lists the files that hold some symbols, each once and in order.
func filesOf(symbols []index.Symbol) []*index.File {
	var files []*index.File
	for _, s := range symbols {
		files = append(files, s.File)
	}
	slices.SortFunc(files, func(a, b *index.File) int { return cmp.Compare(a.Path, b.Path) })
	return slices.Compact(files)
}
