package resolve

import (
	"slices"

	"mesh/engine/code/outline"
)

// member finds what a name means after a dot.
func (r *resolver) member(of value, name string, mayGuess bool) value {
	if !r.descend() {
		return value{}
	}
	defer r.ascend()

	if of.kind == named && !r.contains(of.defs, isType) {
		if v := r.nestedMember(of.defs[0], name); v.found() {
			return v
		}
		if v := r.storeMember(of, name); v.found() {
			return v
		}
		// A function before a dot is a property, or a call without parentheses.
		if !r.contains(of.defs, isVariable) && isCallable(r.def(of.defs[0])) {
			return r.member(r.typeOf(of.defs), name, mayGuess)
		}
	}

	of = r.deref(of)
	switch of.kind {
	case external:
		v := r.externalMember(of, name)
		v.origin = of.origin
		return v
	case module:
		return r.moduleMember(of, name)
	case list:
		return collectionMethod(of, name)
	case record:
		return r.recordMember(of, name)
	case named, instance:
		if v := r.typeMember(of, name); v.kind != unknown {
			return v.memberOf(of).withDoubt(of.doubt)
		}
	}
	if mayGuess {
		return r.guess(name, r.isMethodOfType)
	}
	return value{}
}

// nestedMember finds a definition inside an object literal, a namespace or a function.
func (r *resolver) nestedMember(in Place, name string) value {
	family := r.files[in.File].family
	switch {
	case family == goFamily:
		return value{}
	case family == rustFamily && r.def(in).Kind == outline.Namespace:
		return r.rustMember(in, name)
	}
	return r.namedValue(r.lookup(r.keyOf(in).child(name)))
}

// externalMember finds an extension that the project gives a library's type.
// Failing that, it tries the longer name, since what seemed external may be one of the project's namespaces.
func (r *resolver) externalMember(of value, name string) value {
	if of.name == "" || len(of.name) > maxPath {
		return value{kind: external}
	}
	u := &r.files[of.from.File]
	if u.extensions && u.family != cFamily {
		members := r.lookupUnscoped(u.extensionKey(of.name, name))
		// Leave out those of a type in the project that has the same name.
		members = slices.DeleteFunc(members, func(at Place) bool { return r.ownerOf(at).kind == instance })
		if len(members) > 0 {
			return r.namedValue(members).withDoubt(viaWildcard)
		}
	}
	if u.sharing != inNamespace {
		return value{kind: external}
	}
	return r.findName(of.from, of.name+"."+name)
}

// recordMember finds a field, or else a member of an embedded field, which has no name.
func (r *resolver) recordMember(of value, name string) value {
	for _, field := range of.items {
		if field.name == name {
			return r.deref(field.items[0])
		}
	}
	for _, field := range of.items {
		if field.name != "" {
			continue
		}
		if v := r.member(field.items[0], name, false); v.found() {
			return v
		}
	}
	return value{kind: external}
}

// typeMember finds a member of a type or an instance, including those that the language itself provides.
func (r *resolver) typeMember(of value, name string) value {
	if of.name == builderName {
		return r.builderMember(of, name).withDoubt(viaReceiver)
	}
	v := r.memberOrInherited(of.defs, name)
	if !v.found() {
		if accessor := r.lombokMember(of, name); accessor.found() {
			return accessor.withDoubt(viaReceiver)
		}
		family := r.files[of.defs[0].File].family
		switch {
		case name == "new" && family == rubyFamily:
			return value{kind: named, defs: of.defs}
		case unwraps(name), name == "default" && family == rustFamily:
			return functionReturning(instanceOf(of.defs))
		case name == "await":
			return of
		case v.kind == unknown && family == goFamily:
			return value{kind: external}
		}
	}
	if of.kind == instance {
		return v.withDoubt(viaReceiver)
	}
	return v
}

// memberOrInherited finds a member of a type, given the type's parts, or else of its ancestors.
func (r *resolver) memberOrInherited(types []Place, name string) value {
	return memoize(r.memberCache, nameIn{types[0], name}, func() value {
		if v := r.declaredMember(types[0], name); v.found() {
			return v
		}
		return r.inheritedMember(types, name)
	})
}

// inheritedMember finds a member of a type's ancestors. If none has it and one is external, so is the member.
func (r *resolver) inheritedMember(types []Place, name string) value {
	var missing value
	for _, ancestor := range r.ancestors(types) {
		v := ancestor
		switch ancestor.kind {
		case instance:
			v = r.declaredMember(ancestor.defs[0], name).memberOf(ancestor)
		case record, list:
			v = r.member(ancestor, name, false)
		}
		if v.found() {
			return v
		}
		if v.kind == external {
			missing.kind = external
		}
	}
	return missing
}

// declaredMember finds a member that a type has itself, in its body or in an extension.
func (r *resolver) declaredMember(typ Place, name string) value {
	u := &r.files[typ.File]
	defs := r.lookup(r.keyOf(typ).child(name))
	if u.extensions && !r.contains(defs, hasBody) {
		for _, at := range r.lookupUnscoped(u.extensionKey(r.def(typ).Name, name)) {
			if !slices.Contains(defs, at) && r.isOwnedBy(at, typ) {
				defs = append(defs, at)
			}
		}
	}
	return r.namedValue(defs)
}

// constructors gives those that a type declares or inherits.
func (r *resolver) constructors(types []Place) []Place {
	u := &r.files[types[0].File]
	var found value
	switch {
	case u.constructor != "":
		found = r.memberOrInherited(types, u.constructor)
	case u.implicitThis: // these languages name a constructor after its type
		found = r.declaredMember(types[0], lastPart(r.def(types[0]).Name))
	}
	return r.filter(found.defs, isCallable)
}
