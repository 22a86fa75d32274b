package code

import (
	"cmp"
	"fmt"
	"slices"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// edgesFrom lists what a symbol itself depends on.
func edgesFrom(g *index.Graph, s index.Symbol) (edges []index.Edge) {
	for e := range g.Edges(s.File) {
		if e.From == s && e.Kind != outline.Belongs {
			edges = append(edges, e)
		}
	}
	return edges
}

// usesOf lists the edges by which others depend on some symbols, surest first. A method
// is also called through those that it overrides, a constructor through its type, and an overload through the first.
func usesOf(g *index.Graph, symbols []index.Symbol) []index.Edge {
	targets, direct := slices.Clone(symbols), make(map[index.Symbol]bool, len(symbols))
	for _, s := range symbols {
		direct[s] = true
	}
	seen := map[index.Symbol]bool{}
	overridden := overrides(g)
	for i := 0; i < len(targets); i++ {
		var standIns []index.Symbol
		if s := targets[i]; s.IsConstructor() && s.Parent().N > 0 {
			standIns = []index.Symbol{s.Parent()}
		} else if s.Def().Kind == outline.Method {
			standIns = overridden(s)
		}
		if s := targets[i]; s.Def().Kind.IsCallable() {
			standIns = append(standIns, s.FirstOverload())
		}
		for _, s := range standIns {
			if !direct[s] && !seen[s] {
				targets, seen[s] = append(targets, s), true
			}
		}
	}
	edges, implementations := g.Into(targets), map[index.Symbol]int{}
	for _, e := range edges {
		if !direct[e.To] && e.Kind == outline.Inherits && e.To.Def().Kind == outline.Method && !e.From.File.IsTest() {
			implementations[e.To]++
		}
	}
	edges = slices.DeleteFunc(edges, func(e index.Edge) bool { return e.Kind == outline.Belongs || !direct[e.To] && e.Kind != outline.Calls })
	for i, e := range edges {
		const handful = 4 // a call to what many implement, such as Read, says little of any one
		if n := implementations[e.To]; n > handful {
			edges[i].Ambiguous, edges[i].Confidence = true, uint8(max(1, int(e.Confidence)/n))
		}
	}
	return surestFirst(withoutIdleImports(edges))
}

// overrides finds what methods override, with one pass over each file's edges.
func overrides(g *index.Graph) func(index.Symbol) []index.Symbol {
	read, bases := map[*index.File]bool{}, map[index.Symbol][]index.Symbol{}
	return func(s index.Symbol) []index.Symbol {
		if !read[s.File] {
			read[s.File] = true
			for e := range g.Edges(s.File) {
				if e.Kind == outline.Inherits && !e.Ambiguous {
					bases[e.From] = append(bases[e.From], e.To)
				}
			}
		}
		return bases[s]
	}
}

// withoutIdleImports drops the import of a file that has a real use to show.
func withoutIdleImports(edges []index.Edge) []index.Edge {
	using := map[*index.File]bool{}
	for _, e := range edges {
		using[e.From.File] = using[e.From.File] || e.Kind != outline.Includes
	}
	return slices.DeleteFunc(edges, func(e index.Edge) bool { return e.Kind == outline.Includes && using[e.From.File] })
}

// surestFirst also puts tests after the rest, and otherwise keeps the order.
func surestFirst(edges []index.Edge) []index.Edge {
	var tiers [4][]index.Edge
	for _, e := range edges {
		tier := 0
		if e.Ambiguous {
			tier = 2
		}
		if e.From.File.IsTest() {
			tier++
		}
		tiers[tier] = append(tiers[tier], e)
	}
	for _, tier := range tiers {
		slices.SortStableFunc(tier, func(a, b index.Edge) int { return cmp.Compare(b.Confidence/25, a.Confidence/25) })
	}
	return slices.Concat(tiers[:]...)
}

// userOf describes the start of an edge, at the line of the use.
func userOf(e index.Edge) Mention {
	return Mention{Name: e.From.Name(), Kind: e.From.Def().Kind, At: fmt.Sprintf("%s:%d", e.From.File.Path, e.Line),
		Confidence: float64(e.Confidence) / 100, Ambiguous: e.Ambiguous}
}

// usedIn describes the end of an edge.
func usedIn(e index.Edge) Mention {
	m := mention(e.To)
	m.Confidence, m.Ambiguous = float64(e.Confidence)/100, e.Ambiguous
	return m
}
