package code

import (
	"cmp"
	"fmt"
	"slices"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// edgesFrom lists what a symbol itself depends on.
func edgesFrom(g *index.Graph, s index.Symbol) []index.Edge {
	var edges []index.Edge
	for e := range g.Edges(s.File) {
		if e.From == s && e.Kind != outline.Belongs {
			edges = append(edges, e)
		}
	}
	return edges
}

// usesOf lists the edges by which others depend on some symbols, surest first. It includes the calls that reach them indirectly.
func usesOf(g *index.Graph, symbols []index.Symbol) []index.Edge {
	direct := make(map[index.Symbol]bool, len(symbols))
	for _, s := range symbols {
		direct[s] = true
	}
	edges := g.Into(withIndirectTargets(g, symbols, direct))

	implementations := map[index.Symbol]int{}
	for _, e := range edges {
		overrides := e.Kind == outline.Inherits && e.To.Def().Kind == outline.Method
		if overrides && !direct[e.To] && !e.From.File.IsTest() {
			implementations[e.To]++
		}
	}

	edges = slices.DeleteFunc(edges, func(e index.Edge) bool {
		return e.Kind == outline.Belongs || !direct[e.To] && e.Kind != outline.Calls
	})

	// A call to a method that many implement, such as Read, says little of any one of them.
	const fewImplementations = 4
	for i, e := range edges {
		if n := implementations[e.To]; n > fewImplementations {
			edges[i].Ambiguous = true
			edges[i].Confidence = uint8(max(1, int(e.Confidence)/n))
		}
	}
	return surestFirst(withoutRedundantImports(edges))
}

// withIndirectTargets adds the symbols through which some are called. A method is called through
// those that it overrides, a constructor through its type, and an overload through the first of its name.
func withIndirectTargets(g *index.Graph, symbols []index.Symbol, direct map[index.Symbol]bool) []index.Symbol {
	targets := slices.Clone(symbols)
	added := map[index.Symbol]bool{}
	add := func(s index.Symbol) {
		if !direct[s] && !added[s] {
			added[s] = true
			targets = append(targets, s)
		}
	}

	overriddenBy := overrideFinder(g)
	for i := 0; i < len(targets); i++ { // targets grows meanwhile
		s := targets[i]
		switch {
		case s.IsConstructor() && s.Parent().N > 0:
			add(s.Parent())
		case s.Def().Kind == outline.Method:
			for _, base := range overriddenBy(s) {
				add(base)
			}
		}
		if s.Def().Kind.IsCallable() {
			add(s.FirstOverload())
		}
	}
	return targets
}

// overrideFinder returns a function that lists what a method overrides. It reads each file's edges only once.
func overrideFinder(g *index.Graph) func(index.Symbol) []index.Symbol {
	read := map[*index.File]bool{}
	bases := map[index.Symbol][]index.Symbol{}
	return func(s index.Symbol) []index.Symbol {
		if read[s.File] {
			return bases[s]
		}
		read[s.File] = true
		for e := range g.Edges(s.File) {
			if e.Kind == outline.Inherits && !e.Ambiguous {
				bases[e.From] = append(bases[e.From], e.To)
			}
		}
		return bases[s]
	}
}

// withoutRedundantImports drops the imports of each file that has a real use to show.
func withoutRedundantImports(edges []index.Edge) []index.Edge {
	hasUse := map[*index.File]bool{}
	for _, e := range edges {
		if e.Kind != outline.Includes {
			hasUse[e.From.File] = true
		}
	}
	return slices.DeleteFunc(edges, func(e index.Edge) bool { return e.Kind == outline.Includes && hasUse[e.From.File] })
}

// surestFirst puts guesses last, and tests after other code. Edges of about the same confidence keep their order.
func surestFirst(edges []index.Edge) []index.Edge {
	var sure, sureInTests, guessed, guessedInTests []index.Edge
	for _, e := range edges {
		inTest := e.From.File.IsTest()
		switch {
		case e.Ambiguous && inTest:
			guessedInTests = append(guessedInTests, e)
		case e.Ambiguous:
			guessed = append(guessed, e)
		case inTest:
			sureInTests = append(sureInTests, e)
		default:
			sure = append(sure, e)
		}
	}

	const band = 25 // percent
	tiers := [][]index.Edge{sure, sureInTests, guessed, guessedInTests}
	for _, tier := range tiers {
		slices.SortStableFunc(tier, func(a, b index.Edge) int { return cmp.Compare(b.Confidence/band, a.Confidence/band) })
	}
	return slices.Concat(tiers...)
}

// isSure reports whether an edge is a use, and rests on more than a name that occurs at both of its ends.
func isSure(e index.Edge) bool {
	const evenOdds = 50
	return !e.Ambiguous && e.Confidence > evenOdds && e.Kind != outline.Belongs
}

// mentionUser describes the start of an edge, at the line of the use, and with the lines of its other edges.
func mentionUser(e index.Edge, also ...index.Edge) Mention {
	lines := e.Lines()
	for _, other := range also {
		lines = append(lines, other.Lines()...)
	}
	return Mention{
		Lines:      severalLines(lines),
		Name:       e.From.Name(),
		Kind:       e.From.Def().Kind,
		At:         fmt.Sprintf("%s:%d", e.From.File.Path, e.Line),
		Confidence: float64(e.Confidence) / 100,
		Ambiguous:  e.Ambiguous,
	}
}

// severalLines sorts some lines, and gives each once. A single line is left to the place that goes with them.
func severalLines(lines []int32) []int32 {
	slices.Sort(lines)
	lines = slices.Compact(lines)
	if len(lines) < 2 {
		return nil
	}
	return lines
}

// mentionTarget describes the end of an edge.
func mentionTarget(e index.Edge) Mention {
	m := mention(e.To)
	m.Confidence = float64(e.Confidence) / 100
	m.Ambiguous = e.Ambiguous
	return m
}
