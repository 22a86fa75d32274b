package resolve

import "mesh/engine/code/outline"

// value is what an Expr stands for. The zero value is unknown.
type value struct {
	kind   valueKind
	doubt  uint8   // 100 minus the confidence
	origin origin  // of an external value
	defs   []Place // the definitions of a named value, the type of an instance, or the files of a module
	items  []value // of a list, tuple or record; of a named value, what calling it gives if its Type does not say
	name   string  // the path of a module, an external or ambiguous name, or the name of a record's field
	from   Place   // where a module or an external name was used

	arguments []value // of a generic type or function, or of the instance whose member this is
	parameter uint8   // it stands for this type parameter, counted from 1
}

// valueKind is ordered: all kinds after external are in the project.
type valueKind uint8

const (
	unknown   valueKind = iota
	external            // from outside the project, unless more of its name leads through namespaces to a definition
	named               // a definition, or its overloads and parts
	instance            // of a type
	module              // files, or a folder of them
	list                // a collection of its first item, or a function that returns that item
	tuple               // several results
	record              // a value whose type has no name; each item is a field, whose own first item is its value
	ambiguous           // any one of defs, or of many if there are none
)

// How much each way of reaching a definition lowers the confidence.
const (
	viaReceiver     = 5  // a subtype may override the member
	viaWildcard     = 10 // a wildcard import, an extension or a path alias
	viaBuildVariant = 20 // one of the bodies that Go's build constraints choose between
	viaSignature    = 25 // a Go type has an interface's methods
	viaGuess        = 60 // it is the only definition of the name
	viaAmbiguity    = 80 // it is one of several
)

func listOf(item value) value { return value{kind: list, items: []value{item}} }

// functionReturning is a function that has no definition. An Expr writes one as it writes a collection.
func functionReturning(result value) value { return listOf(result) }

func instanceOf(types []Place) value { return value{kind: instance, defs: types} }

// withDoubt raises a value's doubt to at least some level.
func (v value) withDoubt(doubt uint8) value {
	v.doubt = max(v.doubt, doubt)
	return v
}

// returning is a named value that gives some result when it is called.
func (v value) returning(result value) value {
	v.items = []value{result}
	return v
}

// found reports whether a lookup led to something in the project.
func (v value) found() bool { return v.kind > external }

// orExternal takes an unknown value for an external one.
func (v value) orExternal() value {
	if v.kind == unknown {
		v.kind = external
	}
	return v
}

// namedValue is the value of some definitions that share a name, or unknown if there are none.
// Bodies come before prototypes, and a struct before the alias in `typedef struct A A`.
func (r *resolver) namedValue(defs []Place) value {
	if len(defs) == 0 {
		return value{}
	}
	defs = r.prefer(defs, func(def *outline.Def) bool { return hasBody(def) && def.Kind != outline.Alias })
	return value{kind: named, defs: defs}
}
