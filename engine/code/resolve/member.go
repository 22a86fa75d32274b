package resolve

import (
	"slices"

	"mesh/engine/code/outline"
)

// member finds what a name means after a dot.
func (r *resolver) member(of value, name string, guess bool) value {
	if !r.descend() {
		return value{}
	}
	defer r.ascend()
	if of.sort == named && r.only(of.defs, isType) == nil {
		// An object literal, a namespace or a function may have members of its own.
		if v := r.nested(of.defs[0], name); v.found() {
			return v
		}
		if r.only(of.defs, isVariable) == nil && isCallable(r.def(of.defs[0])) { // a property, or a call without parentheses
			return r.member(r.typeOf(of.defs), name, guess)
		}
	}
	switch of = r.held(of); of.sort {
	case foreign:
		return r.foreignMember(of, name)
	case module:
		return r.moduleMember(of, name)
	case list:
		return ofCollection(of, name)
	case record:
		return r.recordMember(of, name)
	case named, instance:
		if v := r.typeMember(of, name); v.sort != unknown {
			return v.doubted(of.doubt)
		}
	}
	if guess {
		return r.guess(name, r.isMethod)
	}
	return value{}
}

func (r *resolver) nested(in Place, name string) value {
	switch u := &r.files[in.File]; {
	case u.family == "go":
		return value{}
	case u.family == "rust" && r.def(in).Kind == outline.Namespace:
		return r.rustMember(in, name)
	}
	return r.naming(r.lookup(r.keyOf(in).child(name)))
}

// foreignMember finds an extension that the project gives a foreign type, or tries a longer path,
// since what seemed foreign may be a namespace.
func (r *resolver) foreignMember(of value, name string) value {
	if of.path == "" || len(of.path) > maxPath {
		return value{sort: foreign}
	}
	u := &r.files[of.from.File]
	if u.farOwners && u.family != "c" {
		extensions := slices.DeleteFunc(r.lookupByName(u.key(byOwner, lastPart(of.path)).with(name)), func(at Place) bool {
			return r.owner(at).sort == instance
		})
		if len(extensions) > 0 {
			return r.naming(extensions).doubted(viaWildcard)
		}
	}
	if u.sharing != inNamespace {
		return value{sort: foreign}
	}
	return r.name(of.from, of.path+"."+name)
}

func (r *resolver) recordMember(of value, name string) value {
	for _, field := range of.items {
		if field.path == name {
			return r.held(field.items[0])
		}
	}
	for _, field := range of.items {
		if field.path == "" {
			if v := r.member(field.items[0], name, false); v.found() {
				return v
			}
		}
	}
	return value{sort: foreign}
}

func (r *resolver) typeMember(of value, name string) value {
	v, family := r.inherited(of.defs, name), r.files[of.defs[0].File].family
	switch {
	case name == "new" && family == "ruby" && !v.found():
		return value{sort: named, defs: of.defs}
	case !v.found() && passesThrough(name), !v.found() && name == "default" && family == "rust":
		return listOf(value{sort: instance, defs: of.defs})
	case !v.found() && name == "await":
		return of
	case v.sort == unknown && family == "go":
		return value{sort: foreign}
	case of.sort == instance:
		return v.doubted(viaReceiver)
	}
	return v
}

// inherited finds a member of a type or of its ancestors. If none has it and one is foreign, so is the member.
func (r *resolver) inherited(types []Place, name string) value {
	return remember(r.members, sought{types[0], name}, func() value {
		if v := r.own(types[0], name); v.found() {
			return v
		}
		return r.fromAncestors(types, name)
	})
}

func (r *resolver) fromAncestors(types []Place, name string) (missing value) {
	for _, ancestor := range r.ancestors(types) {
		v := ancestor
		switch ancestor.sort {
		case instance:
			v = r.own(ancestor.defs[0], name)
		case record, list:
			v = r.member(ancestor, name, false)
		}
		if v.found() {
			return v
		}
		missing.sort = max(missing.sort, v.sort)
	}
	return missing
}

// own finds a member that a type declares itself, here or in another file.
func (r *resolver) own(of Place, name string) value {
	defs, u := r.lookup(r.keyOf(of).child(name)), &r.files[of.File]
	if u.farOwners && r.only(defs, hasBody) == nil {
		for _, at := range r.lookupByName(u.key(byOwner, lastPart(r.def(of).Name)).with(name)) {
			if !slices.Contains(defs, at) && r.belongs(at, of) {
				defs = append(defs, at)
			}
		}
	}
	return r.naming(defs)
}

// ancestors lists all that a type extends, embeds or stands for, in the order that members are sought.
func (r *resolver) ancestors(types []Place) []value {
	return remember(r.lineages, types[0], func() (all []value) {
		seen := map[key]bool{r.keyOf(types[0]): true}
		// In Go the shallowest member wins; elsewhere a base's own bases come before the next base.
		shallowFirst := r.files[types[0].File].family == "go"
		for queue := r.bases(types); len(queue) > 0 && len(all) < maxAncestors; {
			next := queue[0]
			queue = queue[1:]
			if next.sort != instance {
				all = append(all, next)
			} else if k := r.keyOf(next.defs[0]); !seen[k] {
				seen[k], all = true, append(all, next)
				if shallowFirst {
					queue = append(queue, r.bases(next.defs)...)
				} else {
					queue = append(r.bases(next.defs), queue...)
				}
			}
		}
		return all
	})
}

// bases gives an instance of each type that some parts of a type directly extend or stand for.
func (r *resolver) bases(types []Place) []value {
	return slices.Clone(remember(r.parents, types[0], func() []value { return r.readBases(types) }))
}

func (r *resolver) readBases(types []Place) (bases []value) {
	for _, at := range types {
		def := r.def(at)
		exprs := def.Bases
		if def.Kind == outline.Alias && def.Type != "" {
			exprs = []outline.Expr{def.Type}
		}
		for _, expr := range exprs {
			switch base := r.held(r.declared(at, expr)); base.sort {
			case named, instance:
				bases = append(bases, value{sort: instance, defs: base.defs})
			case foreign:
				bases = append(bases, value{sort: foreign})
			case list, record:
				bases = append(bases, base)
			}
		}
	}
	return bases
}

// super is a value with the members that the type around a definition inherits.
func (r *resolver) super(at Place) value {
	this := r.this(at)
	if this.sort != instance {
		return value{}
	}
	v := value{sort: record}
	for _, base := range r.bases(this.defs) {
		v.items = append(v.items, value{items: []value{base}})
	}
	if len(v.items) == 1 {
		return v.items[0].items[0]
	}
	return v
}

// constructors gives those of a type, if it declares or inherits any.
func (r *resolver) constructors(types []Place) []Place {
	u := &r.files[types[0].File]
	switch {
	case u.constructor != "":
		return r.only(r.inherited(types, u.constructor).defs, isCallable)
	case u.bareMembers:
		return r.only(r.own(types[0], lastPart(r.def(types[0]).Name)).defs, isCallable)
	}
	return nil
}
