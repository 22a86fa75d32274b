package resolve

import (
	"slices"

	"mesh/engine/code/outline"
)

// inherits links a definition to its bases, and a method to those that it overrides or implements.
func (r *resolver) inherits(at Place) {
	def := r.def(at)
	edge := Edge{From: at.Def, Line: def.Line, Kind: outline.Inherits}
	for _, base := range def.Bases {
		r.link(edge, r.declared(at, base))
	}
	u := &r.files[r.file]
	if def.Kind != outline.Method || def.Name == u.constructor {
		return
	}
	this := r.this(at)
	if u.family == "go" {
		if this.sort == instance && def.Owner != "" {
			r.implements(edge, this.defs)
		}
		return
	}
	if this.sort != instance {
		return
	}
	for _, base := range r.bases(this.defs) {
		if base.sort == instance {
			overridden := r.inherited(base.defs, def.Name)
			r.link(edge, r.naming(r.only(overridden.defs, isCallable)).doubted(viaReceiver))
		}
	}
}

// implements links a Go method, and its type, to each interface that has the method and that the type satisfies.
func (r *resolver) implements(edge Edge, types []Place) {
	for _, method := range r.lookupByName(shapeKey(r.def(Place{r.file, edge.From}))) {
		declared := Place{method.File, r.def(method).Parent}
		if r.def(method).Flags&outline.Public == 0 && r.files[method.File].scope != r.files[r.file].scope {
			continue
		}
		if remember(r.satisfied, [2]Place{types[0], declared}, func() bool { return r.satisfies(types, declared) }) {
			r.link(edge, value{sort: named, defs: []Place{method}, doubt: viaShape})
			if at := types[0]; at.File == r.file {
				r.link(Edge{From: at.Def, Line: r.def(at).Line, Kind: outline.Inherits}, r.naming(r.lookup(r.keyOf(declared))).doubted(viaShape))
			}
		}
	}
}

// satisfies reports whether a type has every method of an interface, trusting what is foreign on either side.
func (r *resolver) satisfies(types []Place, declared Place) bool {
	parts := r.lookup(r.keyOf(declared))
	return r.hasMethods(types, parts[0]) && !slices.ContainsFunc(r.ancestors(parts), func(embedded value) bool {
		return embedded.sort == instance && !r.hasMethods(types, embedded.defs[0])
	})
}

func (r *resolver) hasMethods(types []Place, of Place) bool {
	if r.def(of).Kind != outline.Interface {
		return true
	}
	r.consulted[byMethods^r.keyOf(of)] = struct{}{}
	defs := r.files[of.File].Defs
	for i := int(of.Def) + 1; i < len(defs) && defs[i].Parent == of.Def; i++ {
		has := r.inherited(types, defs[i].Name)
		if has.sort != foreign && (has.sort != named || shapeKey(r.def(has.defs[0])) != shapeKey(&defs[i])) {
			return false
		}
	}
	return true
}
