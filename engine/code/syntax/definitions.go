package syntax

import (
	"cmp"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// declarator is a name with the syntax around it taken off.
type declarator struct {
	name  node
	owner string
	marks marks
}

// declarator follows a fact's name inwards, through pointers, brackets and qualifiers.
func (x *extractor) declarator(f *fact) declarator {
	var d declarator
	for f != nil && f.parts[namePart] != 0 && f.parts[keyPart] == 0 {
		inner := f.parts[namePart] > d.name
		d.name = f.parts[namePart]
		d.marks |= f.marks
		if !inner {
			break
		}
		if owner := f.parts[ownerPart]; owner != 0 {
			d.owner = strings.TrimPrefix(d.owner+"."+x.ownerName(owner), ".")
		}
		f = x.find(d.name, isPart)
	}
	return d
}

func (x *extractor) ownerName(n node) string {
	if name := x.eval(n, asName); isNamed(name) {
		return string(name)
	}
	return oneLine(x.text(n))
}

// isLocal reports whether the fact declares a variable that is no definition.
func (x *extractor) isLocal(f *fact) bool {
	return x.inCode && f.role == defines && *f.kind == outline.Variable
}

// define adds the definition that f describes, and reports whether it opens a scope. Its node stands in the context outer.
func (x *extractor) define(n node, f *fact, outer context) (scoped bool) {
	d := x.declarator(f)
	if d.name == 0 || x.consumed[d.name] {
		return false
	}

	kind := *f.kind
	switch {
	case kind == outline.Function && x.def != outer.def && x.body == f.parts[bodyPart]:
		return false // an earlier pattern has named this function
	case kind == outline.Variable && outer.inCode:
		x.consumePattern(f.parts[namePart])
		return false
	case kind == outline.Variable && !x.isLeaf(d.name) && d.marks&callable == 0: // destructuring
		x.unpack(f.parts[namePart], x.valueOf(f), func(name node, value outline.Expr) {
			id := x.addDef(n, f, declarator{name: name, marks: d.marks}, outer, value)
			x.addUseOf(id, value, name)
		})
		return false
	}

	value := x.valueOf(f)
	if d.marks&many != 0 {
		value = listOf(value)
	}
	id := x.addDef(n, f, d, outer, value)
	if id == 0 || outer.inCode && kind == outline.Field {
		return false
	}
	if x.def == outer.def { // the first that this node defines
		x.sibling = id
		x.name = d.name
		x.body = cmp.Or(f.parts[bodyPart], x.after(n))
	}
	return x.enterDef(id)
}

// enterDef makes a definition the innermost one, and reports whether it opens a scope.
func (x *extractor) enterDef(id int32) (scoped bool) {
	x.def = id
	x.owner = ""
	x.section = 0

	def := &x.file.Defs[id]
	switch {
	case def.Kind.IsType():
		x.self = def.Name
	case def.Kind.IsCallable():
		x.self = cmp.Or(def.Owner, x.self)
	case def.Kind != outline.Namespace:
		return false
	}
	x.inCode = def.Kind.IsCallable()
	return true
}

// addDef returns the definition's place, or 0 if there is none to add.
func (x *extractor) addDef(n node, f *fact, d declarator, outer context, value outline.Expr) int32 {
	x.consume(d.name)
	if *f.kind != outline.Field {
		x.settled[d.name] = true
	}
	def, ok := x.newDef(n, f, d, outer)
	if !ok {
		return 0
	}
	if value != unknown {
		def.Type = value
	}

	key := member{def.Parent, def.Name}
	if def.Owner != "" {
		key.name = def.Owner + "." + def.Name
	}
	earlier, known := x.members[key]
	holdsValue := def.Kind == outline.Field || def.Kind == outline.Variable
	first := &x.file.Defs[earlier]
	reassigned := known && holdsValue && (first.Kind == def.Kind || outer.inCode)
	if reassigned {
		first.Type = cmp.Or(first.Type, def.Type)
		return 0
	}
	id := int32(len(x.file.Defs))
	if !known || def.Kind.IsType() {
		x.members[key] = id
	}

	// Each source of flags overrides the one before.
	def.Flags = x.defaultFlags(&def, f)
	outer.section.apply(&def)
	x.applyPending(n, id, &def)
	d.marks.apply(&def)
	if outer.inCode && *f.kind != outline.Field && d.marks&public == 0 {
		def.Flags &^= outline.Public
	}

	def.Signature = x.signature(n, f, d.name)
	def.Doc = x.takeComment(n)
	x.file.Defs = append(x.file.Defs, def)
	return id
}

// newDef works out a definition's name, kind and parent. It fails for one without a name, and for a field outside any type.
func (x *extractor) newDef(n node, f *fact, d declarator, outer context) (def outline.Def, ok bool) {
	def = outline.Def{
		Name:    oneLine(unquote(x.text(d.name))),
		Kind:    *f.kind,
		Parent:  outer.def,
		Owner:   cmp.Or(d.owner, outer.owner),
		Line:    x.line(d.name),
		EndLine: x.lastLine(n),
	}
	if def.Name == "" {
		return def, false
	}
	if def.Owner == "this" { // a class's, or else the constructor function's
		def.Owner = cmp.Or(outer.self, x.file.Defs[def.Parent].Name)
	}
	if def.Kind == outline.Field && outer.inCode {
		def.Parent = x.enclosingType(def.Parent)
		if def.Parent == 0 {
			return def, false
		}
	}

	if def.Kind == outline.Variable && d.marks&callable != 0 {
		def.Kind = outline.Function
	}
	if def.Owner != "" || x.file.Defs[def.Parent].Kind.IsType() {
		def.Kind = memberKind(def.Kind)
	} else if outer.inCode && def.Kind != outline.Method {
		x.unshadow(def.Name)
	}

	def.Name = x.operatorName(def.Name, d.name, n)
	if def.Kind == outline.Namespace {
		def.Name = dotted(def.Name)
	}
	return def, true
}

// enclosingType is the nearest type at or around a definition, or 0.
func (x *extractor) enclosingType(id int32) int32 {
	for id != 0 && !x.file.Defs[id].Kind.IsType() {
		id = x.file.Defs[id].Parent
	}
	return id
}

// memberKind is what a kind is called within a type.
func memberKind(kind outline.Kind) outline.Kind {
	switch kind {
	case outline.Function:
		return outline.Method
	case outline.Variable:
		return outline.Field
	}
	return kind
}

// operatorName gives an operator its whole name, without parameters. Other names stay as they are.
func (x *extractor) operatorName(name string, nameNode, def node) string {
	if name == "operator" && !x.named(nameNode) { // the keyword, which the rest of the name follows
		header := clip(x.source[x.start(nameNode):x.end(def)], maxSignatureBytes)
		name, _, _ = strings.Cut(oneLine(header), "(")
	}
	conversion, _, hasParameters := strings.Cut(name, "(")
	if hasParameters && strings.HasPrefix(name, "operator ") && conversion != "operator " {
		return strings.TrimSpace(conversion)
	}
	return name
}

// defaultFlags returns the flags of a definition that has no modifiers.
func (x *extractor) defaultFlags(def *outline.Def, f *fact) (flags outline.Flags) {
	if (def.Kind == outline.Function || def.Kind == outline.Method) && f.parts[bodyPart] == 0 {
		flags |= outline.Abstract
	}
	if x.language.public == nil || x.language.public(def, &x.file.Defs[def.Parent]) {
		flags |= outline.Public
	}
	return flags
}

// addBase notes that the innermost definition inherits the type that n names.
func (x *extractor) addBase(n node) {
	base := x.typeName(n)
	if !isNamed(base) {
		return
	}
	def := &x.file.Defs[x.def]
	def.Bases = append(def.Bases, base)
	x.consumeChain(n)
}

// extend enters a block that adds members to a type, such as Rust's impl. The type may be defined further down.
func (x *extractor) extend(f *fact) {
	x.owner = x.ownerName(f.parts[ownerPart])
	x.self = x.owner
	x.inCode = false

	base := x.typeName(f.parts[typePart])
	if !isNamed(base) {
		return
	}
	key := member{x.def, x.owner}
	x.deferred = append(x.deferred, func() {
		if id, ok := x.members[key]; ok && !slices.Contains(x.file.Defs[id].Bases, base) {
			x.file.Defs[id].Bases = append(x.file.Defs[id].Bases, base)
		}
	})
}
