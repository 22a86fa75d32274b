package resolve

import (
	"path"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// name finds what a bare name means inside a definition.
func (r *resolver) name(at Place, name string) value {
	u := &r.files[at.File]
	for at.Def > 0 && r.addsNoNames(at) {
		at.Def = u.Defs[at.Def].Parent
	}
	return remember(r.names, sought{at, name}, func() value {
		if u.sharing == inNamespace && len(r.importsOf(at.File, name)) == 0 && r.nowhere(u, name) {
			return value{sort: foreign, path: name, from: at}
		}
		if at.Def == 0 {
			return r.topLevel(at.File, name)
		}
		if v := r.inside(at, name); v.found() {
			return v
		}
		v := r.name(Place{at.File, u.Defs[at.Def].Parent}, name)
		if v.sort == foreign && v.path == name {
			v.from = at
		}
		return v
	})
}

// nowhere reports whether nothing in a language family has a name, which spares a search of every namespace in reach.
func (r *resolver) nowhere(u *unit, name string) bool {
	k := u.key(byName, lastPart(name))
	r.consulted[k] = struct{}{}
	return r.gather(r.byNames(), k, 1) == nil
}

// addsNoNames spares most functions a search of their own. It reads a neighbour, which only the file being resolved may.
func (r *resolver) addsNoNames(at Place) bool {
	u, def := &r.files[at.File], r.def(at)
	switch {
	case def.Kind.IsType():
		return !u.bareMembers
	case def.Kind == outline.Namespace, def.Owner != "" && u.bareMembers:
		return false
	}
	return at.File == r.file && (int(at.Def)+1 == len(u.Defs) || u.Defs[at.Def+1].Parent != at.Def)
}

// outerName looks past a definition that has the name of its own type or base.
func (r *resolver) outerName(at Place, name string) value {
	if parent := r.def(at).Parent; parent > 0 {
		return r.name(Place{at.File, r.files[at.File].Defs[parent].Parent}, name)
	}
	return r.imported(at.File, name)
}

// inside finds a name among those that one definition brings into scope.
func (r *resolver) inside(at Place, name string) value {
	u, def := &r.files[at.File], r.def(at)
	if def.Kind == outline.Namespace && u.sharing == inNamespace {
		return r.inNamespaces(u, r.keyOf(Place{at.File, def.Parent}), def.Name, name)
	}
	if !def.Kind.IsType() || lastPart(name) != name {
		if v := r.visible(u, r.keyOf(at), name); v.found() || def.Owner == "" || !u.bareMembers {
			return v
		}
	}
	if this := r.this(at); this.sort == instance && lastPart(name) == name {
		if v := r.inherited(this.defs, name); v.sort != named || !r.isConstructor(v.defs[0]) {
			return v
		}
	}
	return value{}
}

// isConstructor reports whether a method has its type's name, which alone still means the type.
func (r *resolver) isConstructor(at Place) bool {
	def := r.def(at)
	return isCallable(def) && (lastPart(def.Owner) == def.Name || r.def(Place{at.File, def.Parent}).Name == def.Name)
}

// topLevel finds a name that no definition around its use declares.
func (r *resolver) topLevel(file int32, name string) value {
	u := &r.files[file]
	own := r.visible(u, u.scope, name)
	// An import hides what the package's other files declare.
	if own.found() && (u.sharing != inNamespace || slices.ContainsFunc(own.defs, func(at Place) bool { return at.File == file })) {
		return own
	}
	if v := r.imported(file, name); v.sort != unknown {
		return v
	}
	if own.found() {
		return own
	}
	v := r.throughWildcards(file, name)
	switch {
	case v.found():
	case u.sharing == inNamespace:
		if v = r.inNamespaces(u, u.root(), u.Package, name); !v.found() {
			v = r.visible(u, u.root(), name)
		}
	case u.family == "rust":
		v = r.rustName(file, name)
	case u.family == "go":
		v = r.goPackageNamed(file, name)
	}
	if !v.found() {
		return value{sort: foreign, path: name, from: Place{file, 0}}
	}
	return v
}

// inNamespaces looks in a.b.c, then a.b, then a.
func (r *resolver) inNamespaces(u *unit, around key, namespace, name string) value {
	for namespace != "" {
		if v := r.visible(u, around.child(namespace), name); v.found() {
			return v
		}
		namespace = strings.TrimRight(strings.TrimSuffix(namespace, lastPart(namespace)), `.:\`)
	}
	return value{}
}

// visible finds a name in one scope. With namespaces many scopes are tried, so the name alone is logged for them all.
func (r *resolver) visible(u *unit, scope key, name string) value {
	if u.sharing != inNamespace {
		return r.naming(r.lookup(scope.child(name)))
	}
	r.consulted[u.key(byName, lastPart(name))] = struct{}{}
	defs := r.find(r.scoped, scope.child(name))
	if u.family == "c" {
		defs = slices.DeleteFunc(defs, func(at Place) bool { return r.hiddenInC(at, u) })
	}
	return r.naming(defs)
}

// hiddenInC reports whether a macro or static definition is in another source file, and not in a header.
func (r *resolver) hiddenInC(at Place, from *unit) bool {
	home, def := &r.files[at.File], r.def(at)
	if home == from || !strings.HasPrefix(path.Ext(home.Path), ".c") || def.Kind != outline.Macro && def.Flags&outline.Public != 0 {
		return false
	}
	if from != &r.files[r.file] {
		return true
	}
	return !slices.ContainsFunc(from.Imports, func(i outline.Import) bool { return path.Base(i.Module) == home.Defs[0].Name })
}

// naming is the value of the definitions that share a key, with those that say most first.
func (r *resolver) naming(defs []Place) value {
	if len(defs) == 0 {
		return value{}
	}
	return value{sort: named, defs: r.prefer(defs, func(def *outline.Def) bool {
		return hasBody(def) && (def.Kind != outline.Alias || len(defs) == 1) // as in typedef struct A A
	})}
}

// prefer moves the definitions that pass a test to the front.
func (r *resolver) prefer(defs []Place, test func(*outline.Def) bool) []Place {
	if len(defs) == 1 {
		return defs
	}
	return slices.Concat(r.only(defs, test), r.only(defs, func(def *outline.Def) bool { return !test(def) }))
}

// only gives the definitions that pass a test, or nil.
func (r *resolver) only(defs []Place, test func(*outline.Def) bool) (kept []Place) {
	if len(defs) == 1 && test(r.def(defs[0])) {
		return defs
	}
	for _, at := range defs {
		if test(r.def(at)) {
			kept = append(kept, at)
		}
	}
	return kept
}

// this is an instance of the type that a definition is, or is a member of.
func (r *resolver) this(at Place) value {
	for ; at.Def > 0; at.Def = r.def(at).Parent {
		if r.def(at).Owner != "" && !r.def(at).Kind.IsType() {
			return r.owner(at)
		}
		if holdsMembers(r.def(at)) && r.files[at.File].isTarget(r.def(at)) {
			return value{sort: instance, defs: r.naming(r.lookup(r.keyOf(at))).defs}
		}
	}
	return value{}
}

// owner is an instance of the type that a definition belongs to but stands outside of.
func (r *resolver) owner(at Place) value {
	def := r.def(at)
	e := expression{resolver: r, at: Place{at.File, def.Parent}, rest: dotted(def.Owner), inBody: true}
	v := e.chain()
	if v.sort == named {
		if holders := r.only(v.defs, func(d *outline.Def) bool { return !d.Kind.IsCallable() }); holders != nil {
			return value{sort: instance, defs: holders}
		}
	}
	return value{sort: min(v.sort, foreign)}
}

// belongs reports whether a definition's Owner is a given type.
func (r *resolver) belongs(member, of Place) bool {
	owner := r.owner(member)
	return owner.sort == instance && r.keyOf(owner.defs[0]) == r.keyOf(of)
}

// dotted spells a qualified name as an Expr.
func dotted(name string) string {
	return strings.TrimLeft(strings.ReplaceAll(strings.ReplaceAll(name, "::", "."), `\`, "."), ".")
}
