package resolve

import "mesh/engine/code/outline"

// These bound the work that any input can cause.
const (
	maxDepth      = 200    // lookups within lookups
	maxSteps      = 10_000 // lookups for one name
	maxHops       = 8      // from one alias or variable to the next
	maxPath       = 200    // bytes of a qualified name
	maxAncestors  = 64     // of one type
	maxNamesakes  = 128    // definitions that one lookup gives
	maxCandidates = 4      // definitions that an ambiguous name is linked to
)

// resolver resolves one file. Its caches are not shared with other files: an answer from a shared cache
// would leave the keys behind that answer out of consulted.
type resolver struct {
	*Program
	file         int32
	depth, steps int
	consulted    map[key]struct{}
	edges        []Edge
	edgeIndex    map[edgeIdentity]int // the place of each edge in edges
	unresolved   []Unresolved
	isNoted      map[Unresolved]bool
	trail        []step // of the last reference, kept for its memory

	nameCache      map[nameIn]value
	memberCache    map[nameIn]value
	moduleCache    map[nameIn]value
	typeCache      map[Place]value
	baseCache      map[Place][]value
	ancestorCache  map[Place][]value
	packageCache   map[int32]map[string]value
	satisfiesCache map[[2]Place]bool
	configCache    map[string][]tsconfig
}

// nameIn is a name, and the definition in which it is looked up.
type nameIn struct {
	in   Place
	name string
}

func (p *Program) newResolver(file int32) *resolver {
	return &resolver{
		Program:        p,
		file:           file,
		consulted:      map[key]struct{}{},
		edgeIndex:      map[edgeIdentity]int{},
		isNoted:        map[Unresolved]bool{},
		trail:          []step{},
		nameCache:      map[nameIn]value{},
		memberCache:    map[nameIn]value{},
		moduleCache:    map[nameIn]value{},
		typeCache:      map[Place]value{},
		baseCache:      map[Place][]value{},
		ancestorCache:  map[Place][]value{},
		packageCache:   map[int32]map[string]value{},
		satisfiesCache: map[[2]Place]bool{},
		configCache:    map[string][]tsconfig{},
	}
}

// Resolved is what a file depends on. It holds until the file changes, or Changed gives one of Consulted for another file.
type Resolved struct {
	Edges      []Edge
	Unresolved []Unresolved
	Consulted  []string // the names that were looked up on the way
}

// Resolve follows a file's refs, bases and imports.
func (p *Program) Resolve(file int32, refs []outline.Ref) Resolved {
	r := p.newResolver(file)
	u := r.current()
	for _, i := range u.Imports {
		target := r.importTarget(i)
		r.link(Edge{Line: i.Line, Kind: outline.Includes}, target)
		r.noteLostImport(i, target)
	}
	if u.isCode() {
		for def := 1; def < len(u.Defs); def++ {
			r.linkInheritance(Place{file, int32(def)})
		}
		r.linkAutouseFixtures()
		for _, ref := range refs {
			r.linkRef(ref)
		}
	}

	consulted := make([]string, 0, len(r.consulted))
	for k := range r.consulted {
		consulted = append(consulted, k.String())
	}
	return Resolved{Edges: r.edges, Unresolved: r.unresolved, Consulted: consulted}
}

// current is the file that is being resolved.
func (r *resolver) current() *unit { return &r.files[r.file] }

// linkRef adds the edges of one use of a name.
func (r *resolver) linkRef(ref outline.Ref) {
	from := Place{r.file, ref.From}
	isCall := ref.Kind == outline.Calls
	e := expression{resolver: r, scope: from, owner: from, rest: string(ref.Target), inBody: true, mayGuess: isCall}
	if ref.Kind == outline.Belongs {
		e.scope = r.parent(from)
		e.rest = dotted(e.rest)
	}
	e.trail = r.trail[:0]
	target := e.chain()
	r.trail = e.trail
	r.followSteps(ref, e.trail)

	if isCall && target.kind == module {
		target = r.moduleMember(target, "default")
	}
	if ref.Kind == outline.Uses && r.isModuleAsValue(target, from) {
		target.kind = named
	}
	callsOwnType := ref.Target == "this" || ref.Target == "super" || ref.Target == "Self"
	if isCall && target.kind == instance && callsOwnType {
		target.kind = named
	}

	edge := Edge{From: ref.From, Line: ref.Line, Kind: ref.Kind}
	r.link(edge, target)
	if isCall && target.kind == named && isType(r.def(target.defs[0])) {
		constructors := r.namedValue(r.constructors(target.defs))
		r.link(edge, constructors.withDoubt(target.doubt))
	}
}

// isModuleAsValue reports whether a module is used as a whole, as in commands[name] or register(commands). A mount means its router.
func (r *resolver) isModuleAsValue(v value, user Place) bool {
	family := r.current().family
	return v.kind == module && len(v.defs) == 1 && (family == jsFamily || family == pythonFamily) && r.def(user).Kind != outline.Mount
}

// descend starts another level of lookup, if the limits allow it. The caller must then call ascend.
func (r *resolver) descend() bool {
	if r.depth == 0 {
		r.steps = 0
	}
	if r.depth == maxDepth || r.steps == maxSteps {
		return false
	}
	r.depth++
	r.steps++
	return true
}

func (r *resolver) ascend() { r.depth-- }

// memoize computes a value once. A call for the same key from within compute gets the zero value, which ends cycles.
func memoize[K comparable, V any](cache map[K]V, k K, compute func() V) V {
	v, ok := cache[k]
	if !ok {
		cache[k] = v
		v = compute()
		cache[k] = v
	}
	return v
}
