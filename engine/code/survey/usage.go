package survey

import (
	"slices"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// usage is what all the edges, sure or not, say of each definition.
type usage struct {
	*index.Graph
	used    []bool                          // by number: it, or something in it, is used from outside itself
	bases   map[index.Symbol][]index.Symbol // what a type extends, or a method overrides
	methods map[index.Symbol][]index.Symbol // those that are declared outside their type
	owners  map[index.Symbol]index.Symbol   // the types of those methods

	isCalledHere map[index.Symbol]bool      // the types with a public method that something outside them uses
	isImported   map[*index.File]bool       // by code that is no test
	wholeUses    map[*index.File]index.Edge // one by which a module is taken as a value
	lookups      map[index.Symbol]string    // what lookupIn has found so far
}

// usageOf goes through a graph's edges only once, since a server asks again for each symbol that seems unused.
func usageOf(g *index.Graph) usage {
	u := index.Derived(g, readUsage)
	u.lookups = map[index.Symbol]string{} // all else is only read
	return u
}

func readUsage(g *index.Graph) usage {
	u := usage{
		Graph:   g,
		used:    make([]bool, g.Size()),
		bases:   map[index.Symbol][]index.Symbol{},
		methods: map[index.Symbol][]index.Symbol{},
		owners:  map[index.Symbol]index.Symbol{},

		isCalledHere: map[index.Symbol]bool{},
		isImported:   map[*index.File]bool{},
		wholeUses:    map[*index.File]index.Edge{},
	}
	for e := range g.Edges(g.Files...) {
		u.noteModuleUse(e)
		switch e.Kind {
		case outline.Belongs:
			u.methods[e.To] = append(u.methods[e.To], e.From)
			u.owners[e.From] = e.To
		case outline.Inherits:
			u.bases[e.From] = append(u.bases[e.From], e.To)
			u.markUsed(e)
		default:
			u.markUsed(e)
		}
	}
	for e := range g.Edges(g.Files...) {
		isMethod := e.To.Def().Kind == outline.Method && e.To.IsPublic() && !e.To.IsConstructor()
		if isMethod && !e.Ambiguous && e.Kind != outline.Inherits && u.ownerOf(e.From) != u.ownerOf(e.To) {
			u.isCalledHere[u.ownerOf(e.To)] = true
		}
	}
	return u
}

// markUsed marks the end of an edge and the definitions around it, up to one that also holds its start.
func (u usage) markUsed(e index.Edge) {
	for s := e.To; s.N > 0; s = s.Parent() {
		if u.used[u.Number(s)] || holds(s, e.From) {
			return
		}
		u.used[u.Number(s)] = true
	}
}

// holds reports whether s is outer or lies inside it.
func holds(outer, s index.Symbol) bool {
	for s.File == outer.File && s.N > outer.N {
		s = s.Parent()
	}
	return s == outer
}

// mayBeDead rules out what is used, and what a language or framework finds without naming it.
func (u usage) mayBeDead(s index.Symbol) bool {
	def := s.Def()
	switch {
	case u.used[u.Number(s)] || isEntryPoint(s) || isInValue(s) || u.isReadByFramework(s) || u.isCalledFromOutside(s):
		return false
	case def.Kind.IsType():
		return typeMayBeDead(s)
	case def.Flags&outline.Abstract != 0:
		return false
	case def.Kind == outline.Method:
		return u.methodMayBeDead(s)
	}
	return def.Kind == outline.Function
}

func typeMayBeDead(s index.Symbol) bool {
	def := s.Def()
	if isC(s.File) && (def.Kind == outline.Enum || def.Kind == outline.Struct) { // it may be used without its tag
		return false
	}
	// Plug-ins are found by what they extend, and Rails mixes in modules by their file's name.
	isPlugIn := len(def.Bases) > 0 && s.File.Language != "Go" && (s.IsPublic() || !isDynamic(s.File))
	return !isPlugIn && !isRubyModule(s) && !holdsEntryPoint(s)
}

func (u usage) methodMayBeDead(s index.Symbol) bool {
	overrides := len(u.bases[s]) > 0
	if overrides || s.IsConstructor() || isProtocol(s) {
		return false
	}
	// A framework may call any method that it can reach on a type that it knows.
	owner := s.Parent()
	isReachable := s.IsPublic() || isDynamic(s.File) || s.File.Language == "C++"
	isKnownToFramework := owner.Def().Flags&outline.Decorated != 0 || u.hasForeignBase(owner, 0)
	return !isReachable || !isKnownToFramework
}

// isInValue reports whether a definition is part of a function or of a value, such as an object of options that is handed on.
func isInValue(s index.Symbol) bool {
	around := s.Parent().Def().Kind
	if s.Def().Kind == outline.Method && s.Def().Owner == "" && around == outline.Module {
		return true
	}
	return around.IsCallable() || around == outline.Variable || around == outline.Field
}

// hasForeignBase reports whether a type descends from one outside the work tree, which may call any of its methods.
func (u usage) hasForeignBase(s index.Symbol, depth int) bool {
	const deepest = 8
	declared := without(s.Def().Bases, func(base outline.Expr) bool { return base == "object" })
	found := u.bases[s]
	if len(declared) > len(found) || depth == deepest {
		return true
	}
	return slices.ContainsFunc(found, func(base index.Symbol) bool { return u.hasForeignBase(base, depth+1) })
}
