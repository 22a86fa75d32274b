package code

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
	"mesh/engine/code/resolve"
	"mesh/engine/identifier"
)

// suspect is a definition that may use a seed.
type suspect struct {
	hop
	score int // the more evidence, the higher
}

func likeliestFirst(a, b suspect) int { return cmp.Compare(b.score, a.score) }

// fileLine is a line of an indexed file.
type fileLine struct {
	file *index.File
	line int32
}

// unresolved lists what may use the seeds and has no sure edge to show for it, the likeliest first. It is given the edges of the first step.
func (w *impactWalk) unresolved(edges []index.Edge) []suspect {
	g := w.graph
	isSeed := map[index.Symbol]bool{}
	for _, s := range w.seeds {
		isSeed[s] = true
	}
	isSettled := map[fileLine]bool{}
	hasUse := map[*index.File]bool{}
	for _, e := range edges {
		if e.Ambiguous {
			continue
		}
		hasUse[e.From.File] = true
		for _, line := range e.Lines() {
			isSettled[fileLine{e.From.File, line}] = true
		}
	}

	leads := slices.Concat(g.Leads(namedInCalls(w.seeds)), w.danglingLeads[g], ambiguousLeads(edges),
		leadsThroughInterfaces(g, w.seeds, isSeed), leadsThroughOverrides(g, edges))
	evidence := evidenceFinder{graph: g, usesHome: map[[2]*index.File]bool{}, isUnique: map[string]bool{}}
	var suspects []suspect
	places := map[index.Symbol]int{}
	for _, lead := range leads {
		file := lead.From.File
		if isSeed[lead.From] || isSettled[fileLine{file, lead.Line}] || lead.Kind == outline.Includes && hasUse[file] {
			continue
		}
		// Whatever uses a member of a type that is asked about got the value from somewhere, which has an edge to show.
		isMemberOfSeed := !w.ofDiff && len(w.seeds) > 1 && lead.To.Def().Name != w.seeds[0].Def().Name && lead.To.Parent().N > 0
		score, isWorthALook := evidence.weigh(lead, isMemberOfSeed)
		if !isWorthALook {
			continue
		}
		if at, known := places[lead.From]; known {
			suspects[at].also = append(suspects[at].also, lead.Edge)
			suspects[at].score = max(suspects[at].score, score)
			continue
		}
		places[lead.From] = len(suspects)
		suspects = append(suspects, suspect{hop: hop{Edge: lead.Edge}, score: score})
	}
	if len(suspects) > 1 {
		slices.SortStableFunc(suspects, likeliestFirst)
		scoreReceivers(g, suspects)
		slices.SortStableFunc(suspects, likeliestFirst)
	}
	return suspects
}

// suspects groups a linked repository's leads by where they start. It leaves out what is known to use a seed.
func (l Linked) suspects(leads []index.Lead, dependents []hop) (suspects []suspect) {
	isSettled := map[index.Symbol]bool{}
	for _, h := range dependents {
		isSettled[h.From] = isSettled[h.From] || h.depth == 1
	}
	places := map[index.Symbol]int{}
	for _, lead := range leads {
		at, known := places[lead.From]
		switch {
		case known:
			suspects[at].also = append(suspects[at].also, lead.Edge)
		case !isSettled[lead.From]:
			places[lead.From] = len(suspects)
			suspects = append(suspects, suspect{hop: hop{Edge: lead.Edge, repo: l.Name}})
		}
	}
	return suspects
}

// namedInCalls adds to some symbols the type of each constructor, since that is the name which its callers write.
func namedInCalls(seeds []index.Symbol) []index.Symbol {
	named := slices.Clone(seeds)
	for i, s := range seeds {
		if s.IsConstructor() {
			named[i] = s.Parent()
		}
	}
	return named
}

// ambiguousLeads takes the calls of a method that many implement. The index has the other ambiguous edges as leads already.
func ambiguousLeads(edges []index.Edge) []index.Lead {
	var leads []index.Lead
	for _, e := range edges {
		if e.Ambiguous {
			leads = append(leads, index.Lead{Edge: e, Odds: resolve.Fair})
		}
	}
	return leads
}

// leadsThroughInterfaces finds the calls of an interface's method that a seed may implement without saying so, as in TypeScript and Python.
func leadsThroughInterfaces(g *index.Graph, seeds []index.Symbol, isSeed map[index.Symbol]bool) []index.Lead {
	const fewSeeds = 20 // each costs a search of all names
	var leads []index.Lead
	for _, s := range head(filter(seeds, mayImplementSilently), fewSeeds) {
		declared := filter(g.Named(s.Def().Name), func(other index.Symbol) bool {
			return !isSeed[other] && other.Def().Name == s.Def().Name && isInterfaceMember(other) && resolve.Related(s.File.Language, other.File.Language)
		})
		if len(declared) == 0 {
			continue
		}
		for _, e := range g.Into(declared) {
			if e.Kind == outline.Calls && !e.Ambiguous {
				e.To = s
				leads = append(leads, index.Lead{Edge: e, Odds: resolve.Slim})
			}
		}
	}
	return leads
}

// leadsThroughOverrides finds the calls that seem to go to an override of an overloaded seed.
// Arguments are not compared, so they may as well go to one of the overloads that the subtype inherits.
func leadsThroughOverrides(g *index.Graph, edges []index.Edge) []index.Lead {
	overridden := map[index.Symbol]index.Symbol{}
	for _, e := range edges {
		if e.Kind == outline.Inherits && e.To.Def().Kind == outline.Method && isOverloaded(e.To) {
			overridden[e.From] = e.To
		}
	}
	if len(overridden) == 0 {
		return nil
	}
	var leads []index.Lead
	for _, e := range g.Into(slices.Collect(maps.Keys(overridden))) {
		if e.Kind == outline.Calls && !e.Ambiguous {
			e.To = overridden[e.To]
			leads = append(leads, index.Lead{Edge: e, Odds: resolve.Fair})
		}
	}
	return leads
}

// isOverloaded reports whether a method's type has another of its name, in a language where a subtype may replace only one of them.
func isOverloaded(s index.Symbol) bool {
	if s.File.Language != "C#" && !resolve.Related(s.File.Language, "Java") {
		return false
	}
	return slices.ContainsFunc(s.File.Symbols(), func(other index.Symbol) bool {
		return other != s && other.Def().Name == s.Def().Name && other.Def().Kind == outline.Method && other.Parent() == s.Parent()
	})
}

func mayImplementSilently(s index.Symbol) bool {
	isStructural := resolve.Related(s.File.Language, "TypeScript") || s.File.Language == "Python"
	return isStructural && s.Def().Kind == outline.Method && !s.IsConstructor() && !isInterfaceMember(s)
}

func isInterfaceMember(s index.Symbol) bool {
	owner := s.Parent().Def()
	isProtocol := func(base outline.Expr) bool { return identifier.Occurs(string(base), "Protocol") }
	return owner.Kind == outline.Interface || slices.ContainsFunc(owner.Bases, isProtocol)
}

// evidenceFinder weighs leads, and keeps what it learns of each file and name.
type evidenceFinder struct {
	graph    *index.Graph
	usesHome map[[2]*index.File]bool // whether the first file has an edge to the second
	isUnique map[string]bool
}

// weigh scores a lead. One of slim odds needs more than its name to be worth a look.
// If strict is set, any lead needs a file that uses the symbol's, or a name that nothing else has.
func (f evidenceFinder) weigh(lead index.Lead, strict bool) (score int, isWorthALook bool) {
	from, home := lead.From.File, lead.To.File
	def := lead.To.Def()
	isFair := lead.Odds == resolve.Fair
	isNear := f.isNear(from, home)
	isTelling := isTellingName(def.Name)
	// A function is mostly called, and a field mostly read. A property or callback is the exception.
	fitsKind := (lead.Kind == outline.Calls) == def.Kind.IsCallable() || def.Kind.IsType() || def.Flags&outline.Decorated != 0
	isShipped := home.IsTest() && !from.IsTest() // such code seldom means a test's own definition

	doubts := count(!isFair, !fitsKind, strict, isShipped)
	if doubts > count(isNear, isTelling) {
		return 0, false
	}
	isUnique := f.hasUniqueName(def.Name)
	if strict && !isNear && !isUnique {
		return 0, false
	}
	isBeside := path.Dir(from.Path) == path.Dir(home.Path)
	return 4*count(isNear, isUnique) + 2*count(isTelling, !from.IsTest()) + count(isBeside) - 4*doubts, true
}

func (f evidenceFinder) isNear(from, home *index.File) bool {
	pair := [2]*index.File{from, home}
	if _, known := f.usesHome[pair]; !known {
		f.usesHome[pair] = from.Path == home.Path || from.LinksTo(home)
	}
	return f.usesHome[pair]
}

// hasUniqueName reports whether at most one definition has a name. Each answer costs a search, so past some it says no.
func (f evidenceFinder) hasUniqueName(name string) bool {
	const fewNames = 50
	if _, known := f.isUnique[name]; !known && len(f.isUnique) < fewNames {
		f.isUnique[name] = len(f.graph.Named(name)) <= 1
	}
	return f.isUnique[name]
}

// isTellingName reports whether a name has several words, so that a match is seldom chance.
func isTellingName(name string) bool {
	return identifier.LooksLikeCode(name) && !identifier.IsAcronym(name)
}

// count tells how many of some conditions hold.
func count(conditions ...bool) int {
	n := 0
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}
