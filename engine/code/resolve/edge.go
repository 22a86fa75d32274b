package resolve

import (
	"slices"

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
	Repeats    []int32 // the lines of its other calls
}

// edgeIdentity is what the references that share an edge have in common.
type edgeIdentity struct {
	from int32
	kind outline.RefKind
	to   Place
	name string // only with no File
}

// link completes an edge and adds it, once for each definition that a value may mean.
func (r *resolver) link(edge Edge, to value) {
	var targets []Place
	switch to.kind {
	case named:
		targets = r.bestTargets(edge.Kind, to.defs)
	case ambiguous:
		targets = r.onePerKey(to.defs)
	default:
		return
	}

	switch {
	case to.kind == named && len(targets) == 1: // no further doubt
	case to.kind == named && r.current().family == goFamily:
		to = to.withDoubt(viaBuildVariant)
	default:
		to = to.withDoubt(viaAmbiguity)
		edge.Ambiguous = true
	}
	edge.Confidence = 100 - to.doubt

	// With too many candidates to list, the edge has only their name.
	if edge.Ambiguous && (len(targets) == 0 || len(targets) > maxCandidates) {
		edge.File = -1
		edge.Name = to.name
		if len(targets) > 0 {
			edge.Name = r.def(targets[0]).Name
		}
		r.addEdge(edge)
		return
	}

	for _, target := range targets {
		toItself := target == Place{r.file, edge.From}
		if toItself && edge.Kind != outline.Calls {
			continue
		}
		edge.File = target.File
		edge.To = target.Def
		edge.Name = r.def(target).Name
		r.addEdge(edge)
	}
}

// onePerKey keeps one definition of each qualified name, with a body if there is one.
func (r *resolver) onePerKey(defs []Place) []Place {
	if len(defs) < 2 {
		return defs
	}
	var kept []Place
	seen := map[key]bool{}
	for _, at := range r.prefer(defs, hasBody) {
		k := r.keyOf(at)
		if !seen[k] {
			kept = append(kept, at)
		}
		seen[k] = true
	}
	return kept
}

// bestTargets picks those that an edge should lead to, among definitions that share a qualified name.
func (r *resolver) bestTargets(kind outline.RefKind, defs []Place) []Place {
	if len(defs) < 2 {
		return defs
	}
	inGo := r.current().family == goFamily
	defs = r.narrow(defs, func(def *outline.Def) bool { return isCallable(def) == (kind == outline.Calls) })
	defs = r.narrow(defs, hasBody)
	if !inGo {
		defs = r.narrow(defs, func(def *outline.Def) bool { return def.Kind != outline.Alias })
		if !anyInFile(defs, r.file) {
			defs = r.narrow(defs, isPublic)
		}
	}

	// The overloads in one file count as one target.
	defs = slices.Clone(r.nearest(r.file, defs))
	defs = slices.CompactFunc(defs, func(a, b Place) bool { return a.File == b.File })

	// So do the parts of a type, the overloads of a method and prototypes, even in several files.
	first := r.def(defs[0])
	if !inGo && (holdsMembers(first) || first.Kind == outline.Method || !hasBody(first)) {
		return defs[:1]
	}
	return defs
}

// addEdge keeps one edge for each source, target and kind, with the first line and the highest confidence. A call keeps its other lines too.
func (r *resolver) addEdge(edge Edge) {
	identity := edgeIdentity{from: edge.From, kind: edge.Kind, to: Place{edge.File, edge.To}}
	if edge.File < 0 {
		identity.name = edge.Name
	}
	i, known := r.edgeIndex[identity]
	if !known {
		r.edgeIndex[identity] = len(r.edges)
		r.edges = append(r.edges, edge)
		return
	}
	kept := &r.edges[i]
	isLastLine := len(kept.Repeats) > 0 && kept.Repeats[len(kept.Repeats)-1] == edge.Line
	if edge.Kind == outline.Calls && edge.Line != kept.Line && !isLastLine {
		kept.Repeats = append(kept.Repeats, max(kept.Line, edge.Line))
	}
	kept.Line = min(kept.Line, edge.Line)
	kept.Confidence = max(kept.Confidence, edge.Confidence)
	kept.Ambiguous = kept.Ambiguous && edge.Ambiguous
}
