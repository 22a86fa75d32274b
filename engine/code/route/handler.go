package route

import (
	"cmp"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

const (
	maxHandlerNameBytes = 80
	maxHandlerRefs      = 200
	maxRefsPerName      = 10_000
	maxSearchedBytes    = 200 // of a handler's text that is searched for each Ref's target
)

// handler is what serves a route.
type handler struct {
	name string // as it is shown; empty for a function without a name
	refs []outline.Ref
}

// namedHandler is one that the parser saw no reference to, so it gets a Ref of its own.
func namedHandler(name, target string, line int32) handler {
	ref := outline.Ref{Line: line, Kind: outline.Calls, Target: outline.Expr(target)}
	return handler{name: name, refs: []outline.Ref{ref}}
}

// definedHandler is one of the file's Defs.
func (f *finder) definedHandler(at int32) handler {
	def := f.file.Defs[at]
	parent := f.file.Defs[def.Parent]
	if parent.Kind.IsType() {
		return namedHandler(parent.Name+"."+def.Name, parent.Name+"()."+def.Name, def.Line)
	}
	return namedHandler(def.Name, def.Name, def.Line)
}

// argumentHandler is the one in the text of a call's argument or block. It refers to all that the text does.
func (f *finder) argumentHandler(c call, text string) handler {
	var h handler
	if c.block == "" && !isInlineFunction(text) && len(text) <= maxHandlerNameBytes {
		h.name = collapseSpace(text)
	}

	names := identifiers(text)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		ref, found := likeliestRef(f.refsTo(name, c.From), c, text)
		if found && len(h.refs) < maxHandlerRefs {
			ref.Line = max(ref.Line, c.Line)
			h.refs = append(h.refs, ref)
		}
	}
	return h
}

type refKey struct {
	from int32
	name string
}

// refsTo gives the calls and uses within a Def that end in a name.
func (f *finder) refsTo(name string, from int32) []outline.Ref {
	if f.refCache == nil {
		f.refCache = map[refKey][]outline.Ref{}
		for _, ref := range f.file.Refs {
			key := refKey{ref.From, lastName(string(ref.Target))}
			callsOrUses := ref.Kind == outline.Calls || ref.Kind == outline.Uses
			if callsOrUses && len(f.refCache[key]) < maxRefsPerName {
				f.refCache[key] = append(f.refCache[key], ref)
			}
		}
	}
	return f.refCache[refKey{from, name}]
}

// likeliestRef picks the reference that a name in a handler's text stands for. One within the call is best.
// A parser may report only a name's first use in a Def, so an earlier one counts too, the more so if the text spells it out.
func likeliestRef(refs []outline.Ref, c call, text string) (best outline.Ref, found bool) {
	bestScore := 0
	for _, ref := range refs {
		isCallItself := ref.Line == c.Line && ref.Kind == outline.Calls && lastName(string(ref.Target)) == c.name
		if ref.Line > c.endLine || isCallItself {
			continue
		}
		score := 1
		if ref.Line >= c.Line {
			score += 2
		}
		if len(text) < maxSearchedBytes && strings.Contains(text, string(ref.Target)) {
			score++
		}
		if score >= bestScore {
			best = ref
			bestScore = score
		}
	}
	return best, bestScore > 0
}

// targetWithoutThis replaces "this" by the class around a Ref, because a route's Def is in no class.
func (f *finder) targetWithoutThis(ref outline.Ref) outline.Expr {
	member, ok := strings.CutPrefix(string(ref.Target), "this.")
	if !ok {
		return ref.Target
	}
	for at := ref.From; at > 0; at = f.file.Defs[at].Parent {
		def := f.file.Defs[at]
		if def.Kind.IsType() || def.Owner != "" {
			return outline.Expr(cmp.Or(def.Owner, def.Name) + "()." + member)
		}
	}
	return ref.Target
}

// isInlineFunction reports whether an argument is, or wraps, a function without a name.
func isInlineFunction(arg string) bool {
	return strings.Contains(arg, "=>") ||
		strings.Contains(arg, "func(") ||
		strings.Contains(arg, "function") && strings.Contains(arg, "{") ||
		strings.HasPrefix(arg, "lambda") ||
		strings.Contains(arg, "|")
}

// mayBeHandler rules out strings, numbers, constants, objects of options and pointers to variables.
func mayBeHandler(arg string) bool {
	switch arg {
	case "", "nil", "null", "undefined", "true", "false":
		return false
	}
	if _, isString := stringLiteral(arg); isString {
		return false
	}
	if arg[0] == '&' {
		return strings.Contains(arg, "{") // as in &server{}
	}
	isNumber := '0' <= arg[0] && arg[0] <= '9'
	return !isNumber && arg[0] != '{'
}
