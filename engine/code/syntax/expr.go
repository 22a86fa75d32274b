package syntax

import (
	"cmp"
	"strconv"
	"strings"

	"mesh/engine/code/outline"
)

const (
	unknown outline.Expr = "?"
	builtIn outline.Expr = "[?]" // its members are none of the project's

	// Both keep a long chain of calls from costing its length squared.
	maxExprBytes = 160
	maxExprSteps = 100
	maxResults   = 8
)

// evalMode is what a node is taken for.
type evalMode uint8

const (
	asValue evalMode = iota
	asType           // gives an instance of it
	asName           // gives the type itself, even if it is a collection or a wrapper
)

func (x *extractor) typeName(n node) outline.Expr { return x.eval(n, asName) }

// eval writes what a node stands for as an Expr. The first fact that says anything decides.
func (x *extractor) eval(n node, as evalMode) outline.Expr {
	if x.depth == 0 {
		x.steps = 0
	}
	x.steps++
	if n == 0 || x.steps > maxExprSteps {
		return unknown
	}

	x.depth++
	var value outline.Expr
	for f := range x.of(n) {
		value = x.evalFact(n, f, as)
		if value != "" {
			break
		}
	}
	x.depth--
	return cmp.Or(value, unknown)
}

// evalFact is empty if the fact says nothing of the node's value.
func (x *extractor) evalFact(n node, f *fact, as evalMode) outline.Expr {
	switch f.role {
	case isThis:
		return "this"
	case isSuper:
		return "super"
	case isSelf:
		if self := outline.Expr(x.self); isNamed(self) {
			return instanceIfType(self, as)
		}
		return unknown
	case isIdentifier, isGlobal:
		return instanceIfType(x.evalName(n, f), as)
	case isMember:
		return instanceIfType(x.target(f), as)
	case isCall:
		bare := f.parts[calleePart] == n // a name that stands for its own call, as in Ruby
		if bare && (as == asName || x.isVariable(n)) {
			return ""
		}
		return withStep(x.target(f), "()")
	case isSame:
		if f.parts[typePart] != 0 && as == asName {
			return ""
		}
		return x.evalTypeOrValue(f, as)
	case isElement:
		return x.evalElement(f, as)
	case isList:
		if as == asName {
			return ""
		}
		return listOf(x.evalTypeOrValue(f, as))
	case isTaking:
		return functionTaking(x.eval(f.parts[typePart], asType))
	case loads:
		return outline.Expr(x.loadedName(f))
	case isTuple:
		return x.results(n, as)
	}
	return ""
}

// instanceIfType turns the name of a type into an instance of it.
func instanceIfType(value outline.Expr, as evalMode) outline.Expr {
	if as == asType && !strings.HasSuffix(string(value), "()") {
		return withStep(value, "()")
	}
	return value
}

// evalName replaces a local by what it holds.
func (x *extractor) evalName(n node, f *fact) outline.Expr {
	name := x.text(n)
	if l := x.lookup(name); l != nil && f.role == isIdentifier {
		return l.value
	}
	name = strings.TrimPrefix(dotted(unquote(name)), "$")
	return cmp.Or(outline.Expr(name), unknown)
}

func (x *extractor) evalTypeOrValue(f *fact, as evalMode) outline.Expr {
	if declared := f.parts[typePart]; declared != 0 {
		return x.eval(declared, asType)
	}
	return x.eval(f.parts[valuePart], as)
}

func (x *extractor) evalElement(f *fact, as evalMode) outline.Expr {
	value := x.eval(f.parts[valuePart], as)
	if as != asValue {
		return value // a generic type, whose arguments are written as an index
	}
	if f.marks&many != 0 && value[0] != '[' {
		return ""
	}
	return elementOf(value)
}

// target is what a member or call names.
func (x *extractor) target(f *fact) outline.Expr {
	if callee := f.parts[calleePart]; callee != 0 {
		return x.eval(callee, asName)
	}
	d := x.declarator(f)
	name := dotted(unquote(x.text(d.name)))
	if d.owner != "" {
		name = d.owner + "." + name
	}
	if name == "" {
		return unknown
	}
	if object := f.parts[objectPart]; object != 0 {
		return memberOf(x.eval(object, asValue), name)
	}
	return outline.Expr(name)
}

func (x *extractor) results(n node, as evalMode) outline.Expr {
	var results []string
	for child := range x.children(n) {
		result := x.eval(child, as)
		if len(results) == maxResults || strings.Contains(string(result), ",") {
			return builtIn
		}
		results = append(results, string(result))
	}
	if joined := strings.Join(results, ","); len(results) > 0 && len(joined) <= maxExprBytes {
		return outline.Expr(joined)
	}
	return builtIn
}

func isCollection(value outline.Expr) bool {
	return value[0] == '[' || strings.Contains(string(value), ",")
}

// withStep adds a step such as () to a value, if the value is known and can take it.
func withStep(value outline.Expr, step string) outline.Expr {
	if value == unknown || isCollection(value) || len(value)+len(step) > maxExprBytes {
		return unknown
	}
	return value + outline.Expr(step)
}

func memberOf(value outline.Expr, name string) outline.Expr {
	switch {
	case isCollection(value):
		return unknown
	case len(value)+len(name) >= maxExprBytes:
		value = unknown
	}
	return value + "." + outline.Expr(name)
}

func listOf(element outline.Expr) outline.Expr {
	if len(element) > maxExprBytes {
		return builtIn
	}
	return "[" + element + "]"
}

func functionTaking(parameter outline.Expr) outline.Expr {
	if parameter == unknown || isCollection(parameter) {
		return unknown
	}
	return "{#P:" + parameter + "}"
}

func elementOf(value outline.Expr) outline.Expr {
	if value[0] == '[' && len(splitResults(value)) == 1 {
		return value[1 : len(value)-1]
	}
	return withStep(value, "[]")
}

// isNamed reports whether an expression ends in a name, as a reference's target must.
func isNamed(value outline.Expr) bool {
	if value == "this" || value == "super" {
		return false
	}
	last := string(value[strings.LastIndexByte(string(value), '.')+1:])
	if last == "" || last[0] == '?' || strings.ContainsAny(last, "()[], \t\r\n") {
		return false
	}
	endsInResult := strings.LastIndexByte(last, '#') > 0 // at the start, # marks a private member
	return !endsInResult && !isCollection(value)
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
	return withStep(value, "#"+strconv.Itoa(place))
}

// splitResults splits at the commas outside brackets.
func splitResults(value outline.Expr) (results []outline.Expr) {
	depth := 0
	start := 0
	for i, c := range value {
		switch {
		case c == '[':
			depth++
		case c == ']':
			depth--
		case c == ',' && depth == 0:
			results = append(results, value[start:i])
			start = i + 1
		}
	}
	return append(results, value[start:])
}
