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

func (x *extractor) declarator(f *fact) declarator {
	var d declarator
	for f != nil && f.parts[namePart] != 0 && f.parts[keyPart] == 0 {
		inner := f.parts[namePart] > d.name
		d.name, d.marks = f.parts[namePart], d.marks|f.marks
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
	d, kind := x.declarator(f), *f.kind
	if d.name == 0 || x.spent[d.name] {
		return false
	}
	if kind == outline.Function && x.def != outer.def && x.body == f.parts[bodyPart] { // it has its name already
		return false
	}
	if kind == outline.Variable && outer.inCode {
		x.spendPattern(f.parts[namePart])
		return false
	}
	if kind == outline.Variable && x.after(d.name) > d.name+1 && d.marks&callable == 0 {
		x.unpack(f.parts[namePart], x.held(f), func(name node, value outline.Expr) {
			x.addDef(n, f, declarator{name: name, marks: d.marks}, outer, value)
		})
		return false
	}
	value := x.held(f)
	if d.marks&many != 0 {
		value = listOf(value)
	}
	id := x.addDef(n, f, d, outer, value)
	if id == 0 || outer.inCode && kind == outline.Field {
		return false
	}
	def := &x.file.Defs[id]
	if x.def == outer.def {
		x.sibling, x.name, x.body = id, d.name, cmp.Or(f.parts[bodyPart], x.after(n))
	}
	x.def, x.owner, x.section = id, "", 0
	switch {
	case def.Kind.IsType():
		x.self, x.inCode = def.Name, false
	case def.Kind == outline.Namespace:
		x.inCode = false
	case def.Kind.IsCallable():
		x.self, x.inCode = cmp.Or(def.Owner, x.self), true
	default:
		return false
	}
	return true
}

// addDef returns the definition's place, or 0 if there is none to add.
func (x *extractor) addDef(n node, f *fact, d declarator, outer context, value outline.Expr) int32 {
	x.spend(d.name)
	x.taken[d.name] = x.taken[d.name] || *f.kind != outline.Field
	def := outline.Def{
		Name: oneLine(unquote(x.text(d.name))), Kind: *f.kind, Parent: outer.def, Owner: cmp.Or(d.owner, outer.owner),
		Line: x.line(d.name), EndLine: x.lastLine(n),
	}
	if value != unknown {
		def.Type = value
	}
	defs := x.file.Defs
	if def.Owner == "this" { // a class's, or else the constructor function's
		def.Owner = cmp.Or(outer.self, defs[def.Parent].Name)
	}
	if def.Kind == outline.Field && outer.inCode {
		for def.Parent != 0 && !defs[def.Parent].Kind.IsType() {
			def.Parent = defs[def.Parent].Parent
		}
		if def.Parent == 0 {
			return 0
		}
	}
	if def.Name == "" {
		return 0
	}
	if def.Kind == outline.Variable && d.marks&callable != 0 {
		def.Kind = outline.Function
	}
	if def.Owner != "" || defs[def.Parent].Kind.IsType() {
		switch def.Kind {
		case outline.Function:
			def.Kind = outline.Method
		case outline.Variable:
			def.Kind = outline.Field
		}
	} else if outer.inCode && def.Kind != outline.Method {
		x.unshadow(def.Name)
	}
	if def.Name == "operator" && !x.named(d.name) { // the keyword, which the rest of the name follows
		def.Name, _, _ = strings.Cut(oneLine(clip(x.source[x.start(d.name):x.end(n)], maxSignatureBytes)), "(")
	}
	if conversion, _, ok := strings.Cut(def.Name, "("); ok && strings.HasPrefix(def.Name, "operator ") && conversion != "operator " {
		def.Name = strings.TrimSpace(conversion)
	}
	if def.Kind == outline.Namespace {
		def.Name = dotted(def.Name)
	}

	key := member{def.Parent, def.Name}
	if def.Owner != "" {
		key.name = def.Owner + "." + def.Name
	}
	id, known := x.members[key]
	if known && (def.Kind == outline.Field || def.Kind == outline.Variable) && (defs[id].Kind == def.Kind || outer.inCode) {
		defs[id].Type = cmp.Or(defs[id].Type, def.Type) // assigned again
		return 0
	}
	id = int32(len(defs))
	if !known || def.Kind.IsType() {
		x.members[key] = id
	}
	if (def.Kind == outline.Function || def.Kind == outline.Method) && f.parts[bodyPart] == 0 {
		def.Flags |= outline.Abstract
	}
	if x.language.public == nil || x.language.public(&def, &defs[def.Parent]) {
		def.Flags |= outline.Public
	}
	outer.section.apply(&def)
	if x.line(n) <= x.waiting.until {
		x.waiting.marks.apply(&def)
		for _, ref := range x.waiting.refs {
			x.file.Refs[ref].From = id
		}
	}
	x.waiting = waiting{}
	d.marks.apply(&def)
	if outer.inCode && *f.kind != outline.Field && d.marks&public == 0 {
		def.Flags &^= outline.Public
	}
	def.Signature, def.Doc = x.signature(n, f, d.name), x.takeComment(n)
	x.file.Defs = append(x.file.Defs, def)
	return id
}

func (x *extractor) extend(f *fact) {
	x.owner = x.ownerName(f.parts[ownerPart])
	x.self, x.inCode = x.owner, false
	key, base := member{x.def, x.owner}, x.typeName(f.parts[typePart])
	if !isNamed(base) {
		return
	}
	x.later = append(x.later, func() {
		if id, ok := x.members[key]; ok && !slices.Contains(x.file.Defs[id].Bases, base) {
			x.file.Defs[id].Bases = append(x.file.Defs[id].Bases, base)
		}
	})
}
