package resolve

import (
	"slices"

	"mesh/engine/code/outline"
)

// link adds the edges to a value, if it is a definition or may be one.
func (r *resolver) link(edge Edge, to value) {
	if to.sort != named && to.sort != ambiguous {
		return
	}
	targets := r.targets(edge.Kind, to)
	switch {
	case to.sort == named && len(targets) == 1:
	case to.sort == named && r.files[r.file].family == "go":
		to = to.doubted(viaVariant)
	default:
		to, edge.Ambiguous = to.doubted(viaChance), true
	}
	edge.Confidence = 100 - to.doubt
	if edge.Ambiguous && (len(targets) == 0 || len(targets) > maxCandidates) {
		if edge.Name, edge.File = to.path, -1; len(targets) > 0 {
			edge.Name = r.def(targets[0]).Name
		}
		r.add(edge)
		return
	}
	for _, at := range targets {
		if edge.File, edge.To, edge.Name = at.File, at.Def, r.def(at).Name; edge.Kind == outline.Calls || at != (Place{r.file, edge.From}) {
			r.add(edge)
		}
	}
}

// targets picks one definition for each thing that a value may mean.
func (r *resolver) targets(kind outline.RefKind, v value) []Place {
	defs := v.defs
	if len(defs) < 2 {
		return defs
	}
	narrow := func(test func(*outline.Def) bool) {
		if kept := r.only(defs, test); kept != nil {
			defs = kept
		}
	}
	if v.sort == ambiguous {
		seen := map[key]bool{}
		return slices.DeleteFunc(r.prefer(defs, hasBody), func(at Place) bool {
			defer func() { seen[r.keyOf(at)] = true }()
			return seen[r.keyOf(at)]
		})
	}
	narrow(func(def *outline.Def) bool { return isCallable(def) == (kind == outline.Calls) })
	narrow(hasBody)
	if r.files[r.file].family != "go" {
		narrow(func(def *outline.Def) bool { return def.Kind != outline.Alias })
		if !slices.ContainsFunc(defs, func(at Place) bool { return at.File == r.file }) {
			narrow(func(def *outline.Def) bool { return def.Flags&outline.Public != 0 })
		}
	}
	// A file's overloads are one thing. So are a type's parts and members, wherever they are.
	defs = slices.CompactFunc(slices.Clone(r.nearest(r.file, defs)), func(a, b Place) bool { return a.File == b.File })
	if first := r.def(defs[0]); r.files[r.file].family != "go" && (holdsMembers(r.def(defs[0])) || first.Kind == outline.Method || !hasBody(first)) {
		return defs[:1]
	}
	return defs
}

// add keeps one edge for each source, target and kind, with the first line and the highest confidence.
func (r *resolver) add(edge Edge) {
	identity := Edge{From: edge.From, Kind: edge.Kind, File: edge.File, To: edge.To}
	if edge.File < 0 {
		identity.Name = edge.Name
	}
	i, known := r.linked[identity]
	if !known {
		r.linked[identity], r.edges = len(r.edges), append(r.edges, edge)
		return
	}
	first := &r.edges[i]
	first.Line, first.Confidence, first.Ambiguous = min(first.Line, edge.Line), max(first.Confidence, edge.Confidence), first.Ambiguous && edge.Ambiguous
}
