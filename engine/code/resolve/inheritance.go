package resolve

import (
	"slices"

	"mesh/engine/code/outline"
)

// linkInheritance links a type to its bases, and a method to those that it overrides or implements.
func (r *resolver) linkInheritance(at Place) {
	def := r.def(at)
	edge := r.inheritanceEdge(at)
	for _, base := range def.Bases {
		r.link(edge, r.evalDeclared(at, base))
	}

	u := r.current()
	if def.Kind != outline.Method || def.Name == u.constructor {
		return
	}
	this := r.this(at)
	if this.kind != instance {
		return
	}
	if u.family == goFamily {
		if def.Owner != "" {
			r.linkGoInterfaces(at, this.defs)
		}
		return
	}
	for _, base := range r.bases(this.defs) {
		if base.kind != instance {
			continue
		}
		inherited := r.memberOrInherited(base.defs, def.Name)
		overridden := r.namedValue(r.filter(inherited.defs, isCallable))
		r.link(edge, overridden.withDoubt(viaReceiver))
	}
}

// inheritanceEdge starts an edge from one of the resolved file's definitions.
func (r *resolver) inheritanceEdge(from Place) Edge {
	return Edge{From: from.Def, Line: r.def(from).Line, Kind: outline.Inherits}
}

// ancestors lists all that a type extends, embeds or stands for, in the order in which they are searched for a member.
func (r *resolver) ancestors(types []Place) []value {
	return memoize(r.ancestorCache, types[0], func() []value { return r.findAncestors(types) })
}

func (r *resolver) findAncestors(types []Place) []value {
	// In Go the shallowest member wins. Elsewhere a base's own bases come before the next base.
	breadthFirst := r.files[types[0].File].family == goFamily
	seen := map[key]bool{r.keyOf(types[0]): true}
	queue := r.bases(types)

	var ancestors []value
	for len(queue) > 0 && len(ancestors) < maxAncestors {
		next := queue[0]
		queue = queue[1:]
		if next.kind != instance {
			ancestors = append(ancestors, next)
			continue
		}
		k := r.keyOf(next.defs[0])
		if seen[k] {
			continue
		}
		seen[k] = true
		ancestors = append(ancestors, next)
		if breadthFirst {
			queue = append(queue, eachWithArguments(r.bases(next.defs), next.arguments)...)
		} else {
			queue = append(r.bases(next.defs), queue...)
		}
	}
	return ancestors
}

// bases gives an instance of each type that the parts of a type directly extend or stand for. The caller may change the slice.
func (r *resolver) bases(types []Place) []value {
	bases := memoize(r.baseCache, types[0], func() []value { return r.findBases(types) })
	return slices.Clone(bases)
}

func (r *resolver) findBases(types []Place) []value {
	var bases []value
	for _, at := range types {
		def := r.def(at)
		exprs := def.Bases
		if def.Kind == outline.Alias && def.Type != "" {
			exprs = []outline.Expr{def.Type}
		}
		for _, expr := range exprs {
			base := r.deref(r.evalDeclared(at, expr))
			switch base.kind {
			case named, instance:
				bases = append(bases, value{kind: instance, defs: base.defs, arguments: base.arguments})
			case external:
				bases = append(bases, value{kind: external})
			case list, record:
				bases = append(bases, base)
			}
		}
	}
	return bases
}

// super is the base of the type around a definition. Several bases make a record that embeds them all.
func (r *resolver) super(at Place) value {
	this := r.this(at)
	if this.kind != instance {
		return value{}
	}
	bases := r.bases(this.defs)
	if len(bases) == 1 {
		return bases[0]
	}
	all := value{kind: record}
	for _, base := range bases {
		all.items = append(all.items, value{items: []value{base}})
	}
	return all
}
