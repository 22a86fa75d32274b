package resolve

import (
	"mesh/engine/code/outline"
)

// Edge leads from a definition in the resolved file to one that it depends on.
type Edge struct {
	From, Line int32
	Kind       outline.RefKind
	File, To   int32 // places in the program's files, and in that file's Defs
	Confidence uint8 // in percent
	Ambiguous  bool  // To is one of a few that it may mean; with File -1, it may mean any of the many called Name
	Name       string
}

// These bound the work that any input can cause.
const (
	maxDepth      = 200    // of lookups within lookups
	maxSteps      = 10_000 // of those behind one name
	maxHops       = 8      // from one alias or variable to the next
	maxPath       = 200    // bytes of a qualified name
	maxAncestors  = 64
	maxNamesakes  = 128 // that one lookup gives
	maxCandidates = 4   // that an ambiguous name lists
)

// resolver resolves one file. What it remembers lasts no longer, so that every lookup behind an answer is in its log.
type resolver struct {
	*Program
	file         int32
	depth, steps int
	consulted    map[key]struct{}
	edges        []Edge
	linked       map[Edge]int // each edge's place, by what makes it distinct

	names, members, modules map[sought]value
	types                   map[Place]value
	parents, lineages       map[Place][]value
	packages                map[int32]map[string]value
	satisfied               map[[2]Place]bool
}

type sought struct {
	in   Place
	name string
}

func (p *Program) newResolver(file int32) *resolver {
	return &resolver{
		Program: p, file: file, consulted: map[key]struct{}{}, linked: map[Edge]int{},
		names: map[sought]value{}, members: map[sought]value{}, modules: map[sought]value{}, types: map[Place]value{},
		parents: map[Place][]value{}, lineages: map[Place][]value{}, packages: map[int32]map[string]value{}, satisfied: map[[2]Place]bool{},
	}
}

// Resolve gives the edges of a file's refs, bases and imports, and the names that it looked up on the way.
// The edges hold until the file changes, or Changed gives one of those names for another file.
func (p *Program) Resolve(file int32, refs []outline.Ref) (edges []Edge, consulted []string) {
	u, r := &p.files[file], p.newResolver(file)
	for _, i := range u.Imports {
		r.link(Edge{Line: i.Line, Kind: outline.Includes}, r.included(i))
	}
	if u.family != "" {
		for def := 1; def < len(u.Defs); def++ {
			r.inherits(Place{file, int32(def)})
		}
		for _, ref := range refs {
			r.refer(ref)
		}
	}
	consulted = make([]string, 0, len(r.consulted))
	for k := range r.consulted {
		consulted = append(consulted, k.String())
	}
	return r.edges, consulted
}

func (r *resolver) refer(ref outline.Ref) {
	at, edge := Place{r.file, ref.From}, Edge{From: ref.From, Line: ref.Line, Kind: ref.Kind}
	e := expression{resolver: r, at: at, owner: at, rest: string(ref.Target), inBody: true, guess: ref.Kind == outline.Calls}
	if ref.Kind == outline.Belongs {
		e.at.Def, e.rest = r.def(at).Parent, dotted(e.rest)
	}
	v := e.chain()
	if ref.Kind == outline.Calls && v.sort == module {
		v = r.moduleMember(v, "default")
	}
	if ref.Kind == outline.Calls && v.sort == instance && (ref.Target == "this" || ref.Target == "super" || ref.Target == "Self") {
		v.sort = named
	}
	r.link(edge, v)
	if ref.Kind == outline.Calls && v.sort == named && isType(r.def(v.defs[0])) {
		r.link(edge, r.naming(r.constructors(v.defs)).doubted(v.doubt))
	}
}

// descend reports whether there is room for another level of lookup, which ascend then ends.
func (r *resolver) descend() bool {
	if r.depth == 0 {
		r.steps = 0
	}
	if r.depth == maxDepth || r.steps == maxSteps {
		return false
	}
	r.depth, r.steps = r.depth+1, r.steps+1
	return true
}

func (r *resolver) ascend() { r.depth-- }
