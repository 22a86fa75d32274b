package swift

import (
	"cmp"
	"strings"

	"mesh/engine/code/outline"
)

// header is what comes before a declaration's keyword.
type header struct {
	doc      string
	start    int // the offset after its attributes
	flags    outline.Flags
	firstRef int // the first of the file's Refs that its attributes gave
}

func isModifier(text string) bool {
	return isOneOf(text, "public", "open", "package", "internal", "private", "fileprivate", "static", "class", "final", "override", "required",
		"convenience", "mutating", "nonmutating", "lazy", "weak", "unowned", "dynamic", "optional", "indirect", "nonisolated", "prefix",
		"postfix", "infix", "consuming", "borrowing", "distributed")
}

func startsDeclaration(text string) bool {
	return isOneOf(text, "import", "class", "struct", "enum", "protocol", "actor", "extension", "func", "init", "deinit", "subscript",
		"var", "let", "typealias", "associatedtype", "case")
}

// declaration reads attributes, modifiers and the declaration after them. It reports whether it read anything.
func (r *reader) declaration() bool {
	first := r.at
	h := r.header()
	keyword := r.peek()
	isNamed := r.token(r.at+1).kind == word
	switch {
	case keyword.kind != word:
	case keyword.text == "import" && isNamed:
		r.importDeclaration()
	case isOneOf(keyword.text, "class", "struct", "enum", "protocol", "actor") && isNamed && !r.inCondition && r.token(r.at+1).text != "in":
		r.typeDeclaration(h)
	case keyword.text == "extension":
		r.extension(h)
	case keyword.text == "func", isOneOf(keyword.text, "init", "deinit", "subscript") && !r.inCode:
		r.function(h)
	case keyword.text == "var" || keyword.text == "let":
		r.variables(h)
	case isOneOf(keyword.text, "typealias", "associatedtype") && isNamed:
		r.alias(h)
	case keyword.text == "case" && !r.inCode && r.file.Defs[r.def].Kind == outline.Enum:
		r.enumCases(h)
	}
	return r.at > first
}

func (r *reader) header() header {
	h := header{doc: strings.TrimSpace(r.peek().doc), flags: r.flags, firstRef: len(r.file.Refs)}
	for r.accept("@") {
		name := r.peek()
		if name.kind != word {
			continue
		}
		r.at++
		r.addRef(outline.Decorates, name.text, name.line)
		if !isOneOf(name.text, "discardableResult", "inlinable", "available", "MainActor", "ViewBuilder") { // these have nothing call it
			h.flags |= outline.Decorated
		}
		if r.touches("(") {
			r.inBrackets(r.statements)
		}
	}

	h.start = r.peek().start
	for isModifier(r.peek().text) {
		next := r.at + 1
		if r.token(next).text == "(" { // as in private(set)
			next = r.token(next).closer + 1
		}
		if !isModifier(r.token(next).text) && !startsDeclaration(r.token(next).text) {
			break
		}
		switch {
		case r.is("public") || r.is("open"):
			h.flags |= outline.Public
		case isOneOf(r.peek().text, "private", "fileprivate", "internal") && next == r.at+1:
			h.flags &^= outline.Public
		case r.is("override"):
			h.flags |= outline.Decorated
		}
		r.at = next
	}
	return h
}

// define adds a Def that is named by a token, and has a function read the rest of it.
func (r *reader) define(h header, kind outline.Kind, name token, read func()) {
	isMember := r.owner != "" || r.file.Defs[r.def].Kind.IsType()
	switch {
	case isMember && kind == outline.Function:
		kind = outline.Method
	case isMember && kind == outline.Variable:
		kind = outline.Field
	}
	id := int32(len(r.file.Defs))
	r.file.Defs = append(r.file.Defs, outline.Def{
		Name: name.text, Kind: kind, Parent: r.def, Owner: r.owner, Flags: h.flags, Line: name.line, Doc: h.doc,
	})
	for i := h.firstRef; i < len(r.file.Refs); i++ {
		r.file.Refs[i].From = id
	}

	outer := r.context
	r.def = id
	r.owner = ""
	r.flags = 0
	r.inScope(read)
	r.endSignature(h)
	r.current().EndLine = max(name.line, r.previous().line)
	r.context = outer
}

func (r *reader) current() *outline.Def { return &r.file.Defs[r.def] }

// endSignature ends the current definition's signature here, unless it has ended before.
func (r *reader) endSignature(h header) {
	end := min(max(h.start, r.previous().end), h.start+maxSignature)
	text := strings.ToValidUTF8(strings.Join(strings.Fields(r.source[h.start:end]), " "), "")
	r.current().Signature = cmp.Or(r.current().Signature, text)
}

func (r *reader) setType(value string) {
	if value != unknown {
		r.current().Type = outline.Expr(value)
	}
}

func (r *reader) importDeclaration() {
	r.at++
	if startsDeclaration(r.peek().text) { // as in import struct Shop.Cart
		r.at++
	}
	if module := r.peek(); module.kind == word {
		r.file.Imports = append(r.file.Imports, outline.Import{Module: module.text, Name: "*", Line: module.line})
		r.at++
	}
	for r.accept(".") {
		r.skip()
	}
}

func (r *reader) typeDeclaration(h header) {
	kind := outline.Class
	switch r.peek().text {
	case "struct":
		kind = outline.Struct
	case "enum":
		kind = outline.Enum
	case "protocol":
		kind = outline.Interface
	}
	name := r.token(r.at + 1)
	r.at += 2
	r.define(h, kind, name, func() {
		r.typeParameters()
		r.current().Bases = r.bases()
		r.whereClause()
		r.endSignature(h)
		r.self = name.text
		if kind == outline.Interface {
			r.flags = h.flags & outline.Public
		}
		r.members()
	})
}

func (r *reader) members() {
	r.inCode = false
	if r.is("{") {
		r.inBrackets(r.statements)
	}
}

// bases reads the types after a colon.
func (r *reader) bases() []outline.Expr {
	var bases []outline.Expr
	for r.accept(":") || r.accept(",") || r.accept("&") {
		r.accept("~")
		r.typePrefixes()
		if name := r.typeName(); name != "" {
			bases = append(bases, outline.Expr(name))
		}
	}
	return bases
}

func (r *reader) extension(h header) {
	line := r.peek().line
	r.at++
	outer := r.context
	owner := r.typeName()
	if r.is("[") {
		r.skip()
		owner = "Array"
	}
	bases := r.bases()
	r.whereClause()
	r.conformed[owner] = append(r.conformed[owner], bases...)

	r.owner = owner
	r.self = owner
	r.flags = h.flags & outline.Public
	for _, base := range bases {
		r.addRef(outline.Uses, string(base), line)
		r.flags |= outline.Decorated // the protocol's users may call its members
	}
	r.members()
	r.context = outer
}

func (r *reader) function(h header) {
	r.accept("func")
	name := r.peek()
	if r.done() || name.closer > 0 {
		return
	}
	r.at++
	if name.kind != word { // an operator
		for r.peek().kind == symbol && r.peek().closer == 0 && r.touches(r.peek().text) && !r.done() {
			name.text += r.peek().text
			r.at++
		}
	}
	if name.kind != word || isOneOf(name.text, "deinit", "subscript") { // nothing calls these by name
		h.flags |= outline.Decorated
	}

	r.define(h, outline.Function, name, func() {
		r.inCode = true
		r.optionalMarks()
		r.typeParameters()
		if r.is("(") {
			r.inBrackets(r.parameters)
		}
		r.effects()
		if r.accept("->") {
			r.setType(r.instance())
		}
		r.whereClause()
		r.endSignature(h)
		if r.is("{") {
			r.inBrackets(r.statements)
		} else {
			r.current().Flags |= outline.Abstract
		}
	})
}

// parameters binds each name that has a type. It also reads a tuple's type, and an enum case's values.
func (r *reader) parameters() {
	for !r.done() {
		if r.peek().kind == word && r.token(r.at+1).kind == word && r.token(r.at+2).text == ":" { // a label
			r.at++
		}
		name := r.peek()
		isNamed := name.kind == word && r.token(r.at+1).text == ":"
		if isNamed {
			r.at += 2
		}
		value := r.instance()
		if r.is(".") { // as in Int...
			value = "[" + value + "]"
		}
		if isNamed {
			r.bind(name.text, value)
		}
		for !r.done() && !r.accept(",") {
			r.value()
		}
	}
}

// variables reads a var or let, which may declare several.
func (r *reader) variables(h header) {
	r.at++
	for {
		name := r.peek()
		switch {
		case name.kind != word || r.token(r.at+1).text == ".":
			r.pattern()
			return
		case r.inCode || r.inCondition:
			r.at++
			r.bind(name.text, r.variableValue(name, func() {}))
		default:
			r.at++
			r.define(h, outline.Variable, name, func() {
				r.inCode = true
				r.setType(r.variableValue(name, func() { r.endSignature(h) }))
				if r.is("{") { // its accessors
					r.inBrackets(r.statements)
				}
			})
		}
		if !r.is(",") || r.inCondition || r.token(r.at+1).kind != word || !isOneOf(r.token(r.at+2).text, ":", "=", ",") {
			return
		}
		r.at++
		h.firstRef = len(r.file.Refs)
	}
}

// variableValue reads a variable's type and first value, and calls afterType between the two.
func (r *reader) variableValue(name token, afterType func()) string {
	declared := unknown
	if r.is(":") && r.token(r.at+1).line == name.line {
		r.at++
		declared = r.instance()
	}
	afterType()

	value := unknown
	switch {
	case r.accept("="):
		value = r.expression(declared)
	case r.inCondition: // if let name unwraps what the name meant before
		value = r.meaning(name.text)
	}
	if declared != unknown {
		return declared
	}
	return value
}

// pattern binds the names in what follows let, such as (a, b) or .some(a).
func (r *reader) pattern() {
	for r.accept(".") || r.peek().kind == word && (r.previous().text == "." || r.token(r.at+1).text == ".") {
		if r.peek().kind == word {
			r.at++
		}
	}
	if r.is("(") {
		r.bindAll(r.at, r.peek().closer)
		r.skip()
	}
}

// bindAll binds each name between two places to an unknown value.
func (r *reader) bindAll(from, to int) {
	for i := from; i < to; i++ {
		if t := r.token(i); t.kind == word && r.token(i-1).text != "." && r.token(i+1).text != ":" {
			r.bind(t.text, unknown)
		}
	}
}

func (r *reader) alias(h header) {
	name := r.token(r.at + 1)
	r.at += 2
	r.define(h, outline.Alias, name, func() {
		r.typeParameters()
		if r.accept("=") || r.accept(":") {
			r.setType(r.instance())
		}
	})
}

func (r *reader) enumCases(h header) {
	h.flags |= r.current().Flags & outline.Public
	for r.at++; r.peek().kind == word; r.at++ {
		name := r.peek()
		r.at++
		r.define(h, outline.Variable, name, func() {
			r.setType(r.self + "()")
			if r.touches("(") {
				r.inBrackets(r.parameters)
			}
			r.endSignature(h)
			if r.accept("=") {
				r.expression(unknown)
			}
		})
		h.firstRef = len(r.file.Refs)
		if !r.is(",") {
			return
		}
	}
}
