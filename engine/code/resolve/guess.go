package resolve

import (
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// guess falls back on the definitions of a name anywhere in the language family.
func (r *resolver) guess(name string, fits func(Place) bool) value {
	if isBuiltInMember(name) {
		return value{}
	}
	u := r.current()
	k := u.key(byName, name)
	r.consult(k)

	var defs []Place
	candidates := map[key]bool{} // overloads count once
	r.unscoped().each(k, func(at Place) bool {
		visible := u.family != goFamily || r.isVisibleInGo(at)
		if visible && fits(at) {
			defs = append(defs, at)
			candidates[r.keyOf(at)] = true
		}
		return len(candidates) <= maxCandidates
	})
	slices.SortFunc(defs, r.compare)

	switch {
	case len(candidates) > maxCandidates:
		return value{kind: ambiguous, name: name}
	case len(candidates) > 1:
		return value{kind: ambiguous, name: name, defs: defs}
	}
	return r.namedValue(defs).withDoubt(viaGuess)
}

// guessBareName guesses at a name that no scope has, in the languages where it may come from a place that no import shows.
func (r *resolver) guessBareName(at Place, name string) value {
	u := r.current()
	switch {
	case len(r.importsOf(r.file, name)) > 0:
		return value{}
	case u.family == rustFamily:
		return r.guessRustMacro(name)
	case !u.hiddenImports:
		return value{}
	case strings.HasSuffix(u.Path, ".vue"): // Nuxt and Vite's plug-ins import for it
	case u.sharing == inFile && len(u.Imports) > 0: // a module would have imported it, unlike a plain script
		return value{}
	}

	this := r.this(at)
	if this.kind == instance && r.inheritedMember(this.defs, name).kind == external {
		return value{} // it probably comes from a library's base class
	}
	return r.guess(name, func(at Place) bool {
		def := r.def(at)
		if def.Kind == outline.Function {
			return isPublic(def)
		}
		return u.implicitThis && r.isMethodOfType(at)
	})
}

// isMethodOfType is false for the methods of an object literal, which are mostly callbacks and mocks.
func (r *resolver) isMethodOfType(at Place) bool {
	def := r.def(at)
	return def.Kind == outline.Method && (def.Owner != "" || holdsMembers(r.def(r.parent(at))))
}
