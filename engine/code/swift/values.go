package swift

import (
	"strings"

	"mesh/engine/code/outline"
)

// statements reads up to the closing bracket. It serves for declarations, code and lists of arguments alike.
func (r *reader) statements() {
	for !r.done() {
		r.statement()
	}
}

func (r *reader) statement() {
	keyword := r.peek().text
	isLabel := r.peek().kind == word && r.token(r.at+1).text == ":" && isOneOf(r.token(r.at-1).text, "(", ",", "[", "}")
	switch {
	case isLabel:
		r.at += 2
	case r.inCondition && isOneOf(keyword, "if", "while", "switch", "catch", "for", "guard"):
		r.at++
	case isOneOf(keyword, "if", "while", "switch", "catch", "for"):
		r.inScope(r.conditional)
	case keyword == "guard": // what it binds lasts
		r.conditional()
	case !r.declaration():
		r.value()
	}
}

// conditional reads a statement that has conditions and then a block.
func (r *reader) conditional() {
	isLoop := r.is("for")
	r.at++
	r.inCondition = true
	if isLoop {
		r.loopVariables()
	}
	for !r.done() && !r.is("{") && r.inCondition {
		r.statement()
		// The while of a repeat has no block.
		r.inCondition = r.onSameLine() || r.previous().kind == symbol && r.previous().text != ")" || !startsDeclaration(r.peek().text)
	}
	r.inCondition = false
	if r.is("{") {
		r.block()
	}
}

func (r *reader) loopVariables() {
	for isOneOf(r.peek().text, "try", "await", "case", "let", "var") {
		r.at++
	}
	first := r.at
	for !r.done() && !r.is("in") && !r.is("{") {
		r.skip()
	}
	last := r.at
	if !r.accept("in") {
		return
	}
	each := element(r.expression(unknown))
	if last == first+1 {
		r.bind(r.token(first).text, each)
	} else {
		r.bindAll(first, last)
	}
}

// block reads code in braces, which may be a closure with parameters.
func (r *reader) block() {
	r.inBrackets(func() {
		r.inCode = true
		r.owner = ""
		r.inScope(func() {
			r.closureParameters()
			r.statements()
		})
	})
}

// closureParameters reads what comes before the in of a closure, if there is one.
func (r *reader) closureParameters() {
	in := r.at
	for ; r.token(in).text != "in"; in = max(in, r.token(in).closer) + 1 {
		if in >= min(r.end, r.at+maxLookahead) || isOneOf(r.token(in).text, "for", "=", "{") {
			return
		}
	}
	if r.is("[") { // what it captures keeps its meaning
		r.skip()
	}
	for r.at < in && !r.is("->") {
		switch {
		case r.is("(") && r.token(r.at+2).text == ":":
			r.inBrackets(r.parameters)
		case r.is("(") || r.peek().kind == word:
			r.bindAll(r.at, max(r.at+1, r.peek().closer))
			r.skip()
		default:
			r.skip()
		}
	}
	r.at = in + 1
}

// expression reads values and the operators between them, and gives the first value. Its context may imply a type.
func (r *reader) expression(implied string) string {
	for isOneOf(r.peek().text, "try", "await") {
		r.at++
		r.optionalMarks()
	}
	if r.done() || isOneOf(r.peek().text, "if", "switch") {
		return unknown
	}
	var first string
	if r.is(".") && implied != unknown { // as in let size: Size = .large
		first = r.steps(implied, false)
	} else {
		first = r.value()
	}

	for {
		switch {
		case r.accept("as"):
			r.optionalMarks()
			first = r.instance()
		case r.isOperator():
			for r.isOperator() {
				r.at++
			}
			if r.peek().kind != symbol && !startsDeclaration(r.peek().text) || r.is("(") || r.is("[") || r.is(".") {
				r.value()
			}
		default:
			return first
		}
	}
}

func (r *reader) isOperator() bool {
	t := r.peek()
	return t.kind == symbol && len(t.text) == 1 && strings.ContainsAny(t.text, "+-*/%<>=!&|^?:")
}

func isKeyword(text string) bool {
	return isOneOf(text, "return", "throw", "try", "await", "else", "do", "defer", "repeat", "case", "default", "break", "continue",
		"fallthrough", "in", "where", "as", "is", "nil", "true", "false", "_", "if", "switch", "didSet", "willSet")
}

// value reads at least one token: a value with the members, calls and subscripts after it, or something that is none.
func (r *reader) value() string {
	t := r.peek()
	switch {
	case t.text == "{":
		r.block()
		return r.steps(unknown, false)
	case t.text == "(" || t.text == "[":
		r.inBrackets(r.statements)
		return r.steps(unknown, false)
	case t.text == "." && r.token(r.at+1).kind == word:
		if r.previous().text != "." || r.at == 0 { // otherwise it ends a range's dots
			return r.steps(unknown, false)
		}
	case t.kind == literal:
		r.at++
		return r.steps(builtIn, false)
	case t.kind == word && !isKeyword(t.text) && !r.isAccessor():
		r.at++
		value := r.meaning(t.text)
		return r.steps(value, len(r.locals[t.text]) == 0 && value == t.text && t.text != "super")
	}
	r.at++
	return unknown
}

// isAccessor tells the get and set of a property from functions with those names.
func (r *reader) isAccessor() bool {
	next := r.token(r.at + 1).text
	opensBlock := r.token(r.at-1).text == "{" && next != "("
	return (r.is("get") || r.is("set")) && (next == "{" || next == "" || opensBlock)
}

// meaning is the Expr of a bare name.
func (r *reader) meaning(name string) string {
	values := r.locals[name]
	switch {
	case name == "self":
		return "this"
	case name == "Self" && r.self != "":
		return r.self
	case len(values) > 0:
		return values[len(values)-1]
	case len(name) > 1 && name[0] == '$' && name[1] > '9': // a property's binding
		return name[1:]
	case name[0] == '$':
		return unknown
	}
	return name
}

// steps reads what follows a value. If that ends in a name, the name is noted as called or used.
func (r *reader) steps(value string, endsInName bool) string {
	line := r.previous().line
	note := func(kind outline.RefKind) {
		if endsInName {
			r.addRef(kind, value, line)
		}
		endsInName = false
	}
	for {
		if endsInName {
			r.typeArguments()
		}
		r.optionalMarks()
		switch {
		case r.is(".") && r.token(r.at+1).kind == word:
			member := r.token(r.at + 1)
			r.at += 2
			if member.text == "self" {
				continue
			}
			note(outline.Uses)
			value = withStep(value, "."+member.text)
			line = member.line
			endsInName = true
		case r.is("(") && r.onSameLine():
			note(outline.Calls)
			r.inBrackets(r.statements)
			value = withStep(strings.TrimSuffix(value, ".init"), "()")
		case r.is("{") && r.onSameLine() && !r.inCondition && !isOneOf(r.token(r.at+1).text, "didSet", "willSet"):
			if endsInName {
				note(outline.Calls)
				value = withStep(value, "()")
			}
			r.block()
		case r.touches("["):
			note(outline.Uses)
			r.inBrackets(r.statements)
			value = element(value)
		default:
			note(outline.Uses)
			return value
		}
	}
}
