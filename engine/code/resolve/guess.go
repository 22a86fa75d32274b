package resolve

import (
	"cmp"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// guess falls back on the definitions of a name anywhere in the language family.
func (r *resolver) guess(name string, fits func(*outline.Def) bool) value {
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
		if fits(def) && !hidden {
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
func (r *resolver) guessName(missing value) value {
	u := &r.files[r.file]
	fits := func(def *outline.Def) bool { return def.Kind == outline.Macro }
	switch {
	case u.family == "rust":
	case !u.open, u.sharing == private && len(u.Imports) > 0, len(r.importsOf(r.file, missing.path)) > 0:
		return missing
	default:
		// A method is in reach only from a type, and one that has a foreign base more likely got it from there.
		this := r.this(missing.from)
		if this.sort == instance && r.fromAncestors(this.defs, missing.path).sort == foreign {
			return missing
		}
		methods := u.bareMembers && u.family != "c"
		fits = func(def *outline.Def) bool {
			return def.Kind == outline.Method && methods || def.Kind == outline.Function && def.Flags&outline.Public != 0
		}
	}
	return r.guess(missing.path, fits)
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
