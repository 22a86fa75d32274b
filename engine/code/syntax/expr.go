package syntax

import (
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

// reading is what a node is taken for.
type reading uint8

const (
	asValue reading = iota
	asType          // gives an instance of it
	asName          // gives the type itself, even if it is a collection or a wrapper
)

func (x *extractor) typeName(n node) outline.Expr { return x.eval(n, asName) }

func (x *extractor) eval(n node, as reading) outline.Expr {
	if x.depth == 0 {
		x.steps = 0
	}
	if x.steps++; n == 0 || x.steps > maxExprSteps {
		return unknown
	}
	x.depth++
	value := outline.Expr("")
	for f := range x.of(n) {
		if value = x.evalFact(n, f, as); value != "" {
			break
		}
	}
	x.depth--
	if value == "" {
		return unknown
	}
	return value
}

// evalFact is empty if the fact says nothing of the node's value.
func (x *extractor) evalFact(n node, f *fact, as reading) outline.Expr {
	var value outline.Expr
	switch f.role {
	case isThis:
		return "this"
	case isSuper:
		return "super"
	case isSelf:
		if value = outline.Expr(x.self); !isNamed(value) {
			return unknown
		}
	case isIdentifier, isGlobal:
		name := x.text(n)
		if l := x.lookup(name); l != nil && f.role == isIdentifier {
			value = l.value
		} else if value = outline.Expr(strings.TrimPrefix(dotted(unquote(name)), "$")); value == "" {
			return unknown
		}
	case isMember:
		value = x.target(f)
	case isCall:
		if f.parts[calleePart] == n && (as == asName || x.isVariable(n)) { // a bare name that stands for its own call
			return ""
		}
		return extended(x.target(f), "()")
	case isSame:
		if declared := f.parts[typePart]; declared != 0 {
			if as == asName {
				return ""
			}
			return x.eval(declared, asType)
		}
		return x.eval(f.parts[valuePart], as)
	case isElement:
		if value = x.eval(f.parts[valuePart], as); as != asValue {
			return value // a generic type, where its arguments are written as an index
		} else if f.marks&many != 0 && value[0] != '[' {
			return ""
		}
		return elementOf(value)
	case isList:
		if as == asName {
			return ""
		}
		if declared := f.parts[typePart]; declared != 0 {
			return listOf(x.eval(declared, asType))
		}
		return listOf(x.eval(f.parts[valuePart], as))
	case isTuple:
		return x.results(n, as)
	default:
		return ""
	}
	if as == asType && !strings.HasSuffix(string(value), "()") {
		return extended(value, "()")
	}
	return value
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
	switch object := f.parts[objectPart]; {
	case name == "":
		return unknown
	case object != 0:
		return memberOf(x.eval(object, asValue), name)
	}
	return outline.Expr(name)
}

func (x *extractor) results(n node, as reading) outline.Expr {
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

func extended(value outline.Expr, step string) outline.Expr {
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

func elementOf(value outline.Expr) outline.Expr {
	if value[0] == '[' && len(splitResults(value)) == 1 {
		return value[1 : len(value)-1]
	}
	return extended(value, "[]")
}

// isNamed reports whether an expression ends in a name, as a reference's target must.
func isNamed(value outline.Expr) bool {
	last := value[strings.LastIndexByte(string(value), '.')+1:]
	return last != "" && last[0] != '?' && value != "this" && value != "super" && !strings.ContainsAny(string(last), "()[], \t\r\n") &&
		strings.LastIndexByte(string(last), '#') <= 0 && !isCollection(value)
}
