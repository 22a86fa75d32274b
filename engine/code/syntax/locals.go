package syntax

import (
	"cmp"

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
	shadows int // what locals.latest held for the name before
}

// bindAtStart binds the locals that are in scope from the start of n, such as parameters.
func (x *extractor) bindAtStart(n node) {
	for f := range x.of(n) {
		switch f.role {
		case bindsLocal:
			x.bindFact(n, f)
		case hidesEarly:
			x.hideEarly(f)
		}
	}
}

// bindAtEnd binds the locals that n declares or assigns. Their own value does not see them.
func (x *extractor) bindAtEnd(n node) {
	for f := range x.of(n) {
		if f.role == assigns || x.isLocal(f) {
			x.bindFact(n, f)
		}
	}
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
	return x.lookup(x.text(name)) != nil || x.has(name, bindsLocal)
}

// valueOf is the value that a fact gives its name.
func (x *extractor) valueOf(f *fact) outline.Expr {
	if declared := x.eval(f.parts[typePart], asType); declared != unknown {
		return declared
	}
	if function := f.parts[typedPart]; function != 0 {
		return withStep(x.eval(function, asType), "#P")
	}
	if each := f.parts[eachPart]; each != 0 {
		return elementOf(x.eval(each, asValue))
	}
	return x.eval(f.parts[valuePart], asValue)
}

func (x *extractor) bindFact(n node, f *fact) {
	pattern := cmp.Or(f.parts[namePart], n)
	x.unpack(pattern, x.valueOf(f), func(n node, value outline.Expr) {
		name := x.text(n)
		if f.role == assigns {
			if l := x.lookup(name); l != nil && l.value == unknown {
				l.value = value
			}
		} else if !x.settled[n] {
			if n != pattern && x.has(pattern, isPart) { // it takes a member out of the value
				x.addUseOf(x.def, value, n)
			}
			x.consume(n)
			x.bind(name, value)
			x.settled[n] = value != unknown
		}
	})
}

func (x *extractor) hideEarly(f *fact) {
	if x.inCode {
		x.unpack(f.parts[namePart], unknown, func(name node, _ outline.Expr) { x.bind(x.text(name), unknown) })
	}
}

func (x *extractor) consumePattern(n node) {
	x.unpack(n, unknown, func(name node, _ outline.Expr) { x.consume(name) })
}

// unpack finds the names in a pattern, and what each gets of the value.
func (x *extractor) unpack(n node, value outline.Expr, found func(node, outline.Expr)) {
	switch {
	case x.has(n, isPart):
		x.unpackParts(n, value, found)
	case x.isLeaf(n):
		if x.has(n, isIdentifier) || x.has(n, isGlobal) {
			found(n, value)
		}
	case !x.has(n, isMember) && !x.has(n, isElement):
		x.unpackChildren(n, value, found)
	}
}

func (x *extractor) unpackParts(n node, value outline.Expr, found func(node, outline.Expr)) {
	for f := range x.of(n) {
		if f.role != isPart {
			continue
		}
		got := value
		key := f.parts[keyPart]
		switch {
		case key != 0 && value != unknown:
			got = memberOf(value, x.text(key))
		case key == 0 && f.marks&many != 0:
			got = listOf(value)
		}

		if name := f.parts[namePart]; name == n {
			found(n, got)
		} else if name != 0 {
			x.unpack(name, got, found)
		}
	}
}

func (x *extractor) unpackChildren(n node, value outline.Expr, found func(node, outline.Expr)) {
	tuple := x.has(n, isTuple)
	place := 0
	for child := range x.children(n) {
		got := unknown
		if tuple {
			got = resultOf(value, place)
		}
		x.unpack(child, got, found)
		place++
	}
}
