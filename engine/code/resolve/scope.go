package resolve

import (
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// findName finds what a bare name means inside a definition, searching its scopes from the inside out.
func (r *resolver) findName(at Place, name string) value {
	u := &r.files[at.File]
	for at.Def > 0 && r.addsNoNames(at) {
		at = r.parent(at)
	}
	return memoize(r.nameCache, nameIn{at, name}, func() value {
		// This spares a search of every namespace in reach.
		if u.sharing == inNamespace && len(r.importsOf(at.File, name)) == 0 && !r.isDefinedAnywhere(u, name) {
			return value{kind: external, name: name, from: at}
		}
		if at.Def == 0 {
			return r.findTopLevel(at.File, name)
		}
		if v := r.findInside(at, name); v.found() {
			return v
		}

		v := r.findName(r.parent(at), name)
		if v.kind == external && v.name == name {
			v.from = at
		}
		return v
	})
}

// isDefinedAnywhere reports whether any definition in a file's language family has a name.
func (r *resolver) isDefinedAnywhere(u *unit, name string) bool {
	k := u.key(byName, lastPart(name))
	r.consult(k)
	return r.sortedPlaces(r.unscoped(), k, 1) != nil
}

// addsNoNames reports whether a search can skip a definition's scope, as it can for most functions.
func (r *resolver) addsNoNames(at Place) bool {
	u := &r.files[at.File]
	def := r.def(at)
	switch {
	case isType(def):
		return !u.implicitThis
	case def.Kind == outline.Namespace, def.Owner != "" && u.implicitThis:
		return false
	case at.File != r.file: // no key would log the look at another file's next Def
		return false
	}
	next := int(at.Def) + 1
	return next == len(u.Defs) || u.Defs[next].Parent != at.Def
}

// findOuterName looks past a definition that has the same name as its type or base.
func (r *resolver) findOuterName(at Place, name string) value {
	parent := r.parent(at)
	if parent.Def > 0 {
		return r.findName(r.parent(parent), name)
	}
	return r.findImported(at.File, name)
}

// findInside finds a name among those that one definition brings into scope.
func (r *resolver) findInside(at Place, name string) value {
	u := &r.files[at.File]
	def := r.def(at)
	if def.Kind == outline.Namespace && u.sharing == inNamespace {
		return r.findInNamespaces(u, r.keyOf(r.parent(at)), def.Name, name)
	}

	qualified := lastPart(name) != name
	if !isType(def) || qualified {
		v := r.findInScope(u, r.keyOf(at), name)
		seesOwner := def.Owner != "" && u.implicitThis
		if v.found() || !seesOwner {
			return v
		}
	}

	this := r.this(at)
	if this.kind != instance || qualified {
		return value{}
	}
	member := r.memberOrInherited(this.defs, name)
	if member.kind == named && r.isNamedAfterType(member.defs[0]) {
		return value{} // the bare name means the type, not its constructor
	}
	return member
}

// isNamedAfterType reports whether a definition is a method with the name of its type.
func (r *resolver) isNamedAfterType(at Place) bool {
	def := r.def(at)
	return isCallable(def) && (lastPart(def.Owner) == def.Name || r.def(r.parent(at)).Name == def.Name)
}

// findTopLevel finds a name that no definition around its use declares.
func (r *resolver) findTopLevel(file int32, name string) value {
	u := &r.files[file]

	// The file's own definitions hide its imports, and those hide what the other files of its namespace declare.
	declared := r.findInScope(u, u.scope, name)
	if declared.found() && (u.sharing != inNamespace || anyInFile(declared.defs, file)) {
		return declared
	}
	if v := r.findImported(file, name); v.kind != unknown {
		return v
	}
	if declared.found() {
		return declared
	}
	if v := r.findThroughWildcards(file, name); v.found() {
		return v
	}
	if v := r.findGlobal(file, name); v.found() {
		return v
	}
	return value{kind: external, name: name, from: Place{file, 0}}
}

// findGlobal finds a name that a file can use although it neither declares nor visibly imports it.
func (r *resolver) findGlobal(file int32, name string) value {
	u := &r.files[file]
	switch {
	case u.sharing == inNamespace:
		if v := r.findInNamespaces(u, u.root(), u.Package, name); v.found() {
			return v
		}
		return r.findInScope(u, u.root(), name)
	case u.family == rustFamily:
		return r.rustModuleOrCrate(file, name)
	case u.family == goFamily:
		return r.goPackageNamed(file, name)
	}
	return value{}
}

// findInNamespaces looks in the namespace a.b.c, then in a.b, then in a.
func (r *resolver) findInNamespaces(u *unit, outer key, namespace, name string) value {
	for namespace != "" {
		if v := r.findInScope(u, outer.child(namespace), name); v.found() {
			return v
		}
		namespace = strings.TrimSuffix(namespace, lastPart(namespace))
		namespace = strings.TrimRight(namespace, `.:\`)
	}
	return value{}
}

// findInScope finds a name in one scope.
func (r *resolver) findInScope(u *unit, scope key, name string) value {
	if u.sharing != inNamespace {
		defs := r.lookup(scope.child(name))
		// An object literal's methods are not in scope by their bare names, except in a Vue template.
		if u.family == jsFamily && !strings.HasSuffix(u.Path, ".vue") {
			defs = slices.DeleteFunc(defs, func(at Place) bool { return r.def(at).Kind == outline.Method })
		}
		return r.namedValue(defs)
	}

	// With namespaces, many scopes are tried for each name. Logging the bare name covers them all with one key.
	r.consult(u.key(byName, lastPart(name)))
	defs := r.find(r.scoped, scope.child(name))
	if u.family == cFamily {
		defs = slices.DeleteFunc(defs, func(at Place) bool { return r.isHiddenInC(at, u) })
	}
	return r.namedValue(defs)
}
