package resolve

import "mesh/engine/code/outline"

// evalDeclared evaluates a definition's Type or one of its Bases.
func (r *resolver) evalDeclared(at Place, expr outline.Expr) value {
	e := expression{resolver: r, scope: r.parent(at), owner: at, rest: string(expr)}
	if r.def(at).Owner != "" && r.files[at.File].implicitThis { // it sees the members of its owner
		e.scope = at
	}
	return e.results()
}

// typeOf is what some definitions hold or return, going by the first that has a Type.
func (r *resolver) typeOf(defs []Place) value {
	for _, at := range defs {
		if expr := r.def(at).Type; expr != "" {
			return memoize(r.typeCache, at, func() value { return r.evalDeclared(at, expr) })
		}
	}
	return value{}
}

// deref replaces a variable by the value that it holds, and several results by the first.
func (r *resolver) deref(v value) value {
	for range maxHops {
		switch {
		case v.kind == tuple:
			v = v.items[0].withDoubt(v.doubt)
		case v.kind == named && r.contains(v.defs, isVariable):
			variables := r.filter(v.defs, isVariable)
			v = r.typeOf(variables).withArguments(v.arguments).withDoubt(v.doubt)
		default:
			return v
		}
	}
	return value{}
}

// underlying is deref that also replaces an instance of an alias by what the alias stands for.
func (r *resolver) underlying(v value) value {
	for range maxHops {
		v = r.deref(v)
		if v.kind != instance || r.def(v.defs[0]).Kind != outline.Alias {
			return v
		}
		v = r.typeOf(v.defs).withArguments(v.arguments).withDoubt(v.doubt)
	}
	return value{}
}

// call is the result of calling a value.
func (r *resolver) call(v value) value {
	if v.kind == named {
		if len(v.items) > 0 {
			return v.items[0]
		}
		if r.isStore(v) {
			return instanceOf(v.defs)
		}
		if types := r.filter(v.defs, isType); types != nil {
			return value{kind: instance, defs: types, arguments: v.arguments}
		}
		if functions := r.filter(v.defs, isCallable); functions != nil {
			return r.resultOf(functions).withArguments(v.arguments)
		}
	}

	callee := r.underlying(v)
	switch callee.kind {
	case list:
		return callee.items[0]
	case external: // it keeps its name, by which the project's extensions of it are found
		return callee
	case instance:
		operator := r.memberOrInherited(callee.defs, r.current().callOperator)
		if operator.kind == named {
			return r.typeOf(operator.defs)
		}
		return callee // as in `new self()`, or where a property has the name of its type
	case module:
		callee = r.moduleMember(callee, "default")
	}

	// What is left is a variable that holds a function or type, or a default export.
	if callee.kind != named || r.contains(callee.defs, isVariable) {
		return value{}
	}
	if !r.descend() {
		return value{}
	}
	defer r.ascend()
	return r.call(callee)
}

// resultOf is what a call of some overloads gives. The first stands for all, unless its result is a library's and another's differs,
// as with a getter and a chained setter of one name. To go by the getter would hide the rest of the chain.
func (r *resolver) resultOf(overloads []Place) value {
	first := r.typeOf(overloads)
	differs := func(def *outline.Def) bool { return def.Type != "" && def.Type != r.def(overloads[0]).Type }
	isLibrarys := first.kind == external || first.kind == list && !first.items[0].found()
	if isLibrarys && r.contains(overloads[1:], differs) {
		return value{}
	}
	return first
}

// element is the result of indexing a value.
func (r *resolver) element(v value) value {
	v = r.underlying(v)
	switch v.kind {
	case list:
		return v.items[0]
	case named: // a generic with its arguments
		return v
	case external:
		// In other languages it may be a library's collection of the project's values.
		if r.current().family == goFamily {
			return value{kind: external}
		}
	}
	return value{}
}

// firstParameter is what a function of some type is given. A name from outside may be a type parameter, so that is left unknown.
func (r *resolver) firstParameter(function value) value {
	function = r.underlying(function)
	if function.kind != record {
		return value{}
	}
	if parameter := r.recordMember(function, "#P"); parameter.found() {
		return parameter
	}
	return value{}
}

// nthResult is one of several results, counted from 0.
func nthResult(v value, n int) value {
	if v.kind == tuple && n >= 0 && n < len(v.items) {
		return v.items[n]
	}
	if v.kind == external {
		return value{kind: external}
	}
	return value{}
}

// this is an instance of the type that a definition is, or is a member of.
func (r *resolver) this(from Place) value {
	for at := from; at.Def > 0; at = r.parent(at) {
		def := r.def(at)
		if def.Owner != "" && !isType(def) {
			return r.ownerOf(at)
		}
		isObject := def.Kind == outline.Variable && r.files[at.File].family == jsFamily && at != from
		if isObject || holdsMembers(def) && r.files[at.File].isTarget(def) {
			parts := r.namedValue(r.lookup(r.keyOf(at)))
			return instanceOf(parts.defs)
		}
	}
	return value{}
}

// ownerOf is an instance of the type that a definition names as its Owner.
func (r *resolver) ownerOf(at Place) value {
	e := expression{resolver: r, scope: r.parent(at), rest: dotted(r.def(at).Owner), inBody: true}
	owner := e.chain()
	if owner.kind == unknown {
		return value{}
	}
	if owner.kind == named {
		types := r.filter(owner.defs, func(def *outline.Def) bool { return !isCallable(def) })
		if types != nil {
			return instanceOf(types)
		}
	}
	return value{kind: external}
}

// isOwnedBy reports whether a member's Owner is a given type.
func (r *resolver) isOwnedBy(member, typ Place) bool {
	owner := r.ownerOf(member)
	return owner.kind == instance && r.keyOf(owner.defs[0]) == r.keyOf(typ)
}
