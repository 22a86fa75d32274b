package route

import (
	"cmp"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// handler is what serves a route.
type handler struct {
	name string
	refs []outline.Ref
}

// fromOutside rewrites "this", which means nothing to a route, since that stands in no class.
func (f *finder) fromOutside(ref outline.Ref) outline.Expr {
	member, ok := strings.CutPrefix(string(ref.Target), "this.")
	for at := ref.From; ok && at > 0; at = f.file.Defs[at].Parent {
		if def := f.file.Defs[at]; def.Kind.IsType() || def.Owner != "" {
			return outline.Expr(cmp.Or(def.Owner, def.Name) + "()." + member)
		}
	}
	return ref.Target
}

// named is a handler that the parser saw no reference to.
func named(name, target string, line int32) handler {
	return handler{name, []outline.Ref{{Line: line, Kind: outline.Calls, Target: outline.Expr(target)}}}
}

// declared is a handler that the file defines.
func (f *finder) declared(at int32) handler {
	def := f.file.Defs[at]
	if parent := f.file.Defs[def.Parent]; parent.Kind.IsType() {
		return named(parent.Name+"."+def.Name, parent.Name+"()."+def.Name, def.Line)
	}
	return named(def.Name, def.Name, def.Line)
}

// isInline reports whether an argument is, or wraps, a function without a name.
func isInline(arg string) bool {
	return strings.Contains(arg, "=>") || strings.Contains(arg, "func(") || strings.Contains(arg, "function") && strings.Contains(arg, "{") ||
		strings.HasPrefix(arg, "lambda") || strings.Contains(arg, "|")
}

// use is a name that a Def refers to.
type use struct {
	from int32
	name string
}

// passed is the handler that a call is given: all that the argument's text refers to.
func (f *finder) passed(c call, written string) (h handler) {
	const longestName, mostRefs = 80, 200
	if c.block == "" && !isInline(written) && len(written) <= longestName {
		h.name = strings.Join(strings.Fields(written), " ")
	}
	if f.uses == nil {
		f.uses = map[use][]outline.Ref{}
		for _, ref := range f.file.Refs {
			if key := (use{ref.From, lastName(string(ref.Target))}); ref.Kind <= outline.Uses && len(f.uses[key]) < 50*mostRefs {
				f.uses[key] = append(f.uses[key], ref)
			}
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(identifiers(written)))) {
		if ref, ok := likeliest(f.uses[use{c.From, name}], c, written); ok && len(h.refs) < mostRefs {
			ref.Line = max(ref.Line, c.Line)
			h.refs = append(h.refs, ref)
		}
	}
	return h
}

// likeliest picks the reference that a name in a handler stands for. Parsers may note only a name's first use in a Def,
// so an earlier one counts too, above all if it is spelled as in the text.
func likeliest(refs []outline.Ref, c call, written string) (best outline.Ref, found bool) {
	most := 0
	for _, ref := range refs {
		if ref.Line > c.endLine || ref.Line == c.Line && ref.Kind == outline.Calls && lastName(string(ref.Target)) == c.name {
			continue
		}
		points := 1
		if ref.Line >= c.Line {
			points += 2
		}
		if len(written) < 200 && strings.Contains(written, string(ref.Target)) {
			points++
		}
		if points >= most {
			best, most = ref, points
		}
	}
	return best, most > 0
}
