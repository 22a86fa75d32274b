package swift

import "mesh/engine/code/outline"

// instance reads a type, notes the names that it uses, and returns the Expr of a value of it.
func (r *reader) instance() string {
	value := r.simpleType()
	for {
		r.optionalMarks()
		r.effects()
		switch {
		case r.accept("->"):
			r.simpleType()
			value = unknown
		case r.is("&") && r.token(r.at+1).kind == word:
			r.at++
			r.simpleType()
		default:
			return value
		}
	}
}

func (r *reader) simpleType() string {
	r.typePrefixes()
	value := unknown
	switch {
	case r.is("["):
		r.inBrackets(func() {
			value = r.instance()
			if r.accept(":") { // a dictionary's values are its elements
				value = r.instance()
			}
		})
		return "[" + value + "]"
	case r.is("("):
		r.inBrackets(func() {
			value = r.instance()
			if !r.done() { // a tuple
				value = unknown
				r.inScope(r.parameters)
			}
		})
		return value
	}

	line := r.peek().line
	name := r.typeName()
	switch {
	case name == "" || name == "Any" || name == "AnyObject":
		return unknown
	case isOneOf(name, "String", "Int", "Bool", "Double", "Float", "Void"):
		return name + "()" // the project may extend these
	case len(r.locals[name]) > 0: // a type parameter
		return r.meaning(name)
	}
	r.addRef(outline.Uses, name, line)
	return withStep(name, "()")
}

// typePrefixes skips the attributes and keywords before a type.
func (r *reader) typePrefixes() {
	for {
		if r.accept("@") {
			r.skip()
			if r.touches("(") {
				r.skip()
			}
			continue
		}
		if !isOneOf(r.peek().text, "some", "any", "inout", "borrowing", "consuming", "sending", "isolated", "each", "repeat") {
			return
		}
		r.at++
	}
}

// typeName reads a name such as Shop.Cart<Item>, and gives it without its arguments. It is empty if there is none.
func (r *reader) typeName() string {
	if r.peek().kind != word {
		return ""
	}
	name := r.peek().text
	if name == "Self" && r.self != "" {
		name = r.self
	}
	r.at++
	for r.typeArguments(); r.is(".") && r.token(r.at+1).kind == word; r.typeArguments() {
		if member := r.token(r.at + 1).text; member != "Type" && len(name) < maxExpr {
			name += "." + member
		}
		r.at += 2
	}
	return name
}

// angleCloser is the place of the > that closes the next token, or 0 if that opens no list of types.
func (r *reader) angleCloser() int {
	if !r.touches("<") {
		return 0
	}
	depth := 0
	for i := r.at; i < min(r.end, r.at+maxLookahead); i = max(i, r.tokens[i].closer) + 1 {
		switch t := r.tokens[i]; {
		case t.text == "<":
			depth++
		case t.text == ">" && depth == 1:
			return i
		case t.text == ">":
			depth--
		case t.kind == literal || t.text == "{" || t.text == "=":
			return 0
		}
	}
	return 0
}

// inAngles has a function read each item of a list in angle brackets, if one comes next.
func (r *reader) inAngles(read func()) {
	closer := r.angleCloser()
	if closer == 0 {
		return
	}
	end := r.end
	r.end = closer
	for !r.done() {
		r.skip()
		read()
	}
	r.end = end
	r.at = closer + 1
}

func (r *reader) typeArguments() { r.inAngles(func() { r.instance() }) }

// typeParameters binds each to its constraint.
func (r *reader) typeParameters() {
	r.inAngles(func() {
		name := r.typeName()
		constraint := unknown
		if r.accept(":") {
			constraint = r.instance()
		}
		r.bind(name, constraint)
	})
}

func (r *reader) optionalMarks() {
	for r.touches("?") || r.touches("!") {
		r.at++
	}
}

func (r *reader) effects() {
	for r.accept("async") || r.accept("throws") || r.accept("rethrows") {
		if r.touches("(") {
			r.inBrackets(r.parameters)
		}
	}
}

func (r *reader) whereClause() {
	for found := r.accept("where"); found; found = r.accept(",") {
		r.typeName()
		for r.accept("=") || r.accept(":") {
			r.instance()
		}
	}
}
