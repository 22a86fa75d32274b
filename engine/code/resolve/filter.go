package resolve

import (
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

func isType(def *outline.Def) bool       { return def.Kind.IsType() }
func isCallable(def *outline.Def) bool   { return def.Kind.IsCallable() }
func isPublic(def *outline.Def) bool     { return def.Flags&outline.Public != 0 }
func hasBody(def *outline.Def) bool      { return def.Flags&outline.Abstract == 0 }
func holdsMembers(def *outline.Def) bool { return isType(def) || def.Kind == outline.Namespace }

func isVariable(def *outline.Def) bool {
	return def.Kind == outline.Field || def.Kind == outline.Variable
}

// filter gives the definitions that pass a test, or nil.
func (p *Program) filter(defs []Place, test func(*outline.Def) bool) []Place {
	if len(defs) == 1 && test(p.def(defs[0])) { // the usual case needs no copy
		return defs
	}
	var kept []Place
	for _, at := range defs {
		if test(p.def(at)) {
			kept = append(kept, at)
		}
	}
	return kept
}

// contains reports whether any of the definitions passes a test.
func (p *Program) contains(defs []Place, test func(*outline.Def) bool) bool {
	return slices.ContainsFunc(defs, func(at Place) bool { return test(p.def(at)) })
}

// narrow gives the definitions that pass a test, or all of them if none does.
func (p *Program) narrow(defs []Place, test func(*outline.Def) bool) []Place {
	if kept := p.filter(defs, test); kept != nil {
		return kept
	}
	return defs
}

// prefer moves the definitions that pass a test to the front.
func (p *Program) prefer(defs []Place, test func(*outline.Def) bool) []Place {
	if len(defs) == 1 {
		return defs
	}
	passed := p.filter(defs, test)
	failed := p.filter(defs, func(def *outline.Def) bool { return !test(def) })
	return slices.Concat(passed, failed)
}

func anyInFile(defs []Place, file int32) bool {
	return slices.ContainsFunc(defs, func(at Place) bool { return at.File == file })
}

// nearest keeps the places that are closest to a file.
func (p *Program) nearest(to int32, places []Place) []Place {
	if len(places) < 2 {
		return places
	}
	var kept []Place
	best := -1
	for _, at := range places {
		score := p.closeness(to, at.File)
		if score > best {
			best = score
			kept = kept[:0]
		}
		if score == best {
			kept = append(kept, at)
		}
	}
	return kept
}

// closeness grows with the folders that two files share. A tie goes to the file itself, and against another repository.
func (p *Program) closeness(from, to int32) int {
	a, b := p.files[from].Path, p.files[to].Path
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	score := 2 * strings.Count(a[:shared], "/")

	switch {
	case from == to:
		return score + 2
	case strings.HasPrefix(a, "../") == strings.HasPrefix(b, "../"):
		return score + 1
	}
	return score
}
