package resolve

import (
	"cmp"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// guess falls back on the definitions of a name anywhere in the language family.
func (r *resolver) guess(name string, fits func(Place) bool) value {
	if everyday(name) {
		return value{}
	}
	u := &r.files[r.file]
	k := u.key(byName, name)
	r.consulted[k] = struct{}{}
	var defs []Place
	meanings := map[key]bool{}
	r.byNames().all(k, func(at Place) bool {
		def := r.def(at)
		hidden := u.family == "go" && def.Flags&outline.Public == 0 && r.files[at.File].scope != u.scope
		if fits(at) && !hidden {
			defs, meanings[r.keyOf(at)] = append(defs, at), true
		}
		return len(meanings) <= maxCandidates
	})
	slices.SortFunc(defs, r.compare)
	switch {
	case len(meanings) > maxCandidates:
		return value{sort: ambiguous, path: name}
	case len(meanings) > 1:
		return value{sort: ambiguous, path: name, defs: defs}
	}
	return r.naming(defs).doubted(viaGuess)
}

// guessName guesses at a bare name that no scope has, where the language lets it come from out of sight.
func (r *resolver) guessName(at Place, name string) value {
	u := &r.files[r.file]
	switch {
	case len(r.importsOf(r.file, name)) > 0:
		return value{}
	case u.family == "rust": // macros come by #[macro_use], mostly from the same crate
		macros := r.only(r.lookupByName(u.key(byName, name)), func(def *outline.Def) bool { return def.Kind == outline.Macro && !everyday(name) })
		return r.naming(macros).doubted(viaGuess)
	case !u.open, u.sharing == private && len(u.Imports) > 0:
		return value{}
	}
	if this := r.this(at); this.sort == instance && r.fromAncestors(this.defs, name).sort == foreign {
		return value{}
	}
	return r.guess(name, func(at Place) bool {
		def := r.def(at)
		return u.bareMembers && r.isMethod(at) || def.Kind == outline.Function && def.Flags&outline.Public != 0
	})
}

// isMethod leaves out those of an object literal, which are mostly callbacks and mocks.
func (r *resolver) isMethod(at Place) bool {
	def := r.def(at)
	return def.Kind == outline.Method && (def.Owner != "" || holdsMembers(r.def(Place{at.File, def.Parent})))
}

// nearest keeps the places whose paths share the most folders with a file's, or those in the file itself.
func (r *resolver) nearest(to int32, places []Place) (kept []Place) {
	if len(places) < 2 {
		return places
	}
	from, best := r.files[to].Path, -1
	for _, at := range places {
		other, n := r.files[at.File].Path, 0
		for n < min(len(from), len(other)) && from[n] == other[n] {
			n++
		}
		n = strings.Count(from[:n], "/")*2 + 1
		if at.File == to {
			n++
		} else if strings.HasPrefix(other, "../") != strings.HasPrefix(from, "../") {
			n--
		}
		switch cmp.Compare(n, best) {
		case 1:
			kept, best = append(kept[:0], at), n
		case 0:
			kept = append(kept, at)
		}
	}
	return kept
}
