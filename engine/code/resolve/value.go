package resolve

import (
	"mesh/engine/code/outline"
)

// value is what an Expr stands for. The zero value is unknown.
type value struct {
	sort  sort
	doubt uint8   // 100 less the confidence
	defs  []Place // of a named value or an instance; a module's files
	items []value // of a list, tuple or record
	path  string  // a module's; a foreign name as far as it goes; the name of a record's field
	from  Place   // where a foreign name was used
}

type sort uint8

const (
	unknown   sort = iota
	foreign        // from outside the project, unless its path turns out to lead through namespaces to a definition
	named          // a definition: one, or its overloads and parts
	instance       // of a type
	module         // files, or a folder of them
	list           // a collection of its first item, or a function that returns it
	tuple          // several results
	record         // a value whose type has no name
	ambiguous      // any one of defs, or of many if there are none
)

// How each way of reaching a definition lowers the confidence.
const (
	viaReceiver = 5
	viaWildcard = 10
	viaVariant  = 20 // one of the bodies that build constraints choose between
	viaShape    = 25
	viaGuess    = 60
	viaChance   = 80
)

func listOf(item value) value { return value{sort: list, items: []value{item}} }

func (v value) doubted(doubt uint8) value {
	v.doubt = max(v.doubt, doubt)
	return v
}

// found reports whether a lookup led to something in the project.
func (v value) found() bool { return v.sort > foreign }

// declared evaluates a definition's Type or one of its Bases.
func (r *resolver) declared(at Place, expr outline.Expr) value {
	e := expression{resolver: r, at: at, owner: at, rest: string(expr)}
	if def := r.def(at); def.Owner == "" || !r.files[at.File].bareMembers {
		e.at.Def = def.Parent
	}
	return e.results()
}

// typeOf is what some definitions hold or return, going by the first that says.
func (r *resolver) typeOf(defs []Place) value {
	for _, at := range defs {
		if expr := r.def(at).Type; expr != "" {
			return remember(r.types, at, func() value { return r.declared(at, expr) })
		}
	}
	return value{}
}

// held replaces a variable by its value, and several results by the first.
func (r *resolver) held(v value) value {
	for range maxHops {
		switch {
		case v.sort == tuple:
			v = v.items[0].doubted(v.doubt)
		case v.sort == named && r.only(v.defs, isVariable) != nil:
			v = r.typeOf(r.only(v.defs, isVariable)).doubted(v.doubt)
		default:
			return v
		}
	}
	return value{}
}

// underlying also replaces an instance of an alias by what that stands for.
func (r *resolver) underlying(v value) value {
	for range maxHops {
		if v = r.held(v); v.sort != instance || r.def(v.defs[0]).Kind != outline.Alias {
			return v
		}
		v = r.typeOf(v.defs).doubted(v.doubt)
	}
	return value{}
}

func (r *resolver) call(v value) value {
	if v.sort == named {
		if types := r.only(v.defs, isType); types != nil {
			return value{sort: instance, defs: types}
		}
		if functions := r.only(v.defs, isCallable); functions != nil {
			return r.typeOf(functions)
		}
	}
	switch callee := r.underlying(v); callee.sort {
	case list:
		return callee.items[0]
	case foreign: // its name stays, for the members that the project adds to it
		return callee
	case instance:
		if operator := r.inherited(callee.defs, r.files[r.file].callOperator); operator.sort == named {
			return r.typeOf(operator.defs)
		}
		return callee // a property named like its type has hidden the type, or this is new self()
	case named, module:
		if callee.sort == module {
			callee = r.moduleMember(callee, "default")
		}
		if callee.sort == named && r.only(callee.defs, isVariable) == nil && r.descend() {
			defer r.ascend()
			return r.call(callee)
		}
	}
	return value{}
}

func (r *resolver) element(v value) value {
	switch v = r.underlying(v); v.sort {
	case list:
		return v.items[0]
	case named: // a generic with its arguments
		return v
	case foreign:
		if r.files[r.file].family == "go" { // elsewhere it may be a library's collection of the project's values
			return value{sort: foreign}
		}
	}
	return value{}
}

func (r *resolver) result(v value, n int) value {
	if v.sort == tuple && n >= 0 && n < len(v.items) {
		return v.items[n]
	}
	if v.sort == foreign {
		return value{sort: foreign}
	}
	return value{}
}

func isType(def *outline.Def) bool     { return def.Kind.IsType() }
func isCallable(def *outline.Def) bool { return def.Kind.IsCallable() }
func hasBody(def *outline.Def) bool    { return def.Flags&outline.Abstract == 0 }
func isVariable(def *outline.Def) bool {
	return def.Kind == outline.Field || def.Kind == outline.Variable
}

func holdsMembers(def *outline.Def) bool { return isType(def) || def.Kind == outline.Namespace }

// remember computes a value once. While it does, the answer is the zero value, which ends cycles.
func remember[K comparable, V any](known map[K]V, k K, compute func() V) V {
	v, ok := known[k]
	if !ok {
		known[k] = v
		v = compute()
		known[k] = v
	}
	return v
}
