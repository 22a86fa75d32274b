package syntax

import (
	"cmp"
	"strconv"

	"mesh/engine/code/outline"
)

// locals are the variables and parameters in scope.
type locals struct {
	bound  []local
	latest map[string]int // a place in bound, from 1
}

type local struct {
	name    string
	value   outline.Expr
	shadows int
}

func (l *locals) lookup(name string) *local {
	if at := l.latest[name]; at != 0 {
		return &l.bound[at-1]
	}
	return nil
}

func (l *locals) bind(name string, value outline.Expr) {
	l.bound = append(l.bound, local{name, value, l.latest[name]})
	l.latest[name] = len(l.bound)
}

// unshadow makes a name mean a definition or import again.
func (l *locals) unshadow(name string) {
	if l.lookup(name) != nil {
		l.bind(name, outline.Expr(name))
	}
}

// unbind ends all but the first count locals.
func (l *locals) unbind(count int) {
	for i := len(l.bound) - 1; i >= count; i-- {
		l.latest[l.bound[i].name] = l.bound[i].shadows
	}
	l.bound = l.bound[:count]
}

// isVariable reports whether a name is that of a local, or is about to be.
func (x *extractor) isVariable(name node) bool {
	return x.lookup(x.text(name)) != nil || x.find(name, bindsLocal) != nil
}

// held is the value that a fact gives its name.
func (x *extractor) held(f *fact) outline.Expr {
	if declared := x.eval(f.parts[typePart], asType); declared != unknown {
		return declared
	}
	if each := f.parts[eachPart]; each != 0 {
		return elementOf(x.eval(each, asValue))
	}
	return x.eval(f.parts[valuePart], asValue)
}

func (x *extractor) bindFact(n node, f *fact) {
	pattern := cmp.Or(f.parts[namePart], n)
	x.unpack(pattern, x.held(f), func(n node, value outline.Expr) {
		name := x.text(n)
		if f.role == assigns {
			if l := x.lookup(name); l != nil && l.value == unknown {
				l.value = value
			}
		} else if !x.taken[n] {
			x.spend(n)
			x.bind(name, value)
			x.taken[n] = value != unknown
		}
	})
}

func (x *extractor) hideEarly(f *fact) {
	if x.inCode {
		x.unpack(f.parts[namePart], unknown, func(name node, _ outline.Expr) { x.bind(x.text(name), unknown) })
	}
}

func (x *extractor) spendPattern(n node) {
	x.unpack(n, unknown, func(name node, _ outline.Expr) { x.spend(name) })
}

// unpack finds the names in a pattern, and what each gets of the value.
func (x *extractor) unpack(n node, value outline.Expr, found func(node, outline.Expr)) {
	parted := false
	for f := range x.of(n) {
		if f.role != isPart {
			continue
		}
		parted = true
		name, got := f.parts[namePart], value
		if key := f.parts[keyPart]; key != 0 {
			if value != unknown {
				got = memberOf(value, x.text(key))
			}
		} else if f.marks&many != 0 {
			got = listOf(value)
		}
		if name == n {
			found(n, got)
		} else if name != 0 {
			x.unpack(name, got, found)
		}
	}
	switch {
	case parted:
	case x.after(n) == n+1:
		if x.find(n, isIdentifier) != nil || x.find(n, isGlobal) != nil {
			found(n, value)
		}
	case x.find(n, isMember) == nil && x.find(n, isElement) == nil:
		tuple, place := x.find(n, isTuple) != nil, 0
		for child := range x.children(n) {
			got := unknown
			if tuple {
				got = resultOf(value, place)
			}
			x.unpack(child, got, found)
			place++
		}
	}
}

// resultOf is one of several results.
func resultOf(value outline.Expr, place int) outline.Expr {
	if results := splitResults(value); len(results) > 1 {
		if place < len(results) {
			return results[place]
		}
		return unknown
	}
	if value[0] == '[' || value[0] == '?' {
		return elementOf(value)
	}
	return extended(value, "#"+strconv.Itoa(place))
}

func splitResults(value outline.Expr) (results []outline.Expr) {
	depth, start := 0, 0
	for i, c := range value {
		switch {
		case c == '[':
			depth++
		case c == ']':
			depth--
		case c == ',' && depth == 0:
			results, start = append(results, value[start:i]), i+1
		}
	}
	return append(results, value[start:])
}
