package syntax

import (
	"strings"
	"sync"

	"mesh/engine/code/outline"
)

// extractor walks a tree once, in source order, and acts on the facts about each node. captures.go lists them.
type extractor struct {
	*tree
	*facts
	language *language
	file     *outline.File
	context
	locals

	spent        []bool // by node: it is a definition's name or part of a reference, and so no use of its own
	taken        []bool // by node: it is a name whose meaning is settled
	members      map[member]int32
	used         map[member]bool
	depth, steps int // of the expression being read
	waiting      waiting
	comment      comment
	later        []func() // what needs every definition of the file
}

// context is what a node passes down to its descendants.
type context struct {
	def      int32  // the innermost definition
	name     node   // its name
	body     node   // its body, or where that would be
	sibling  int32  // the first definition that shares its header, as in `int a, b`
	self     string // the name of the type around
	owner    string // of an extension's members
	section  marks
	inCode   bool // variables here are locals
	scope    int  // where the innermost scope's locals start
	imported string
}

// member is a name within a definition.
type member struct {
	def  int32
	name string
}

var spareFacts = sync.Pool{New: func() any { return new(facts) }}

func extract(l *language, t *tree, file *outline.File) {
	fs := spareFacts.Get().(*facts)
	defer spareFacts.Put(fs)
	l.query.match(t, fs)
	x := extractor{
		tree: t, facts: fs, language: l, file: file, locals: locals{latest: map[string]int{}},
		spent: make([]bool, len(t.nodes)), taken: make([]bool, len(t.nodes)), members: map[member]int32{}, used: map[member]bool{},
	}
	x.walk(root)
	x.dropComment()
	for _, finish := range x.later {
		finish()
	}
}

func (x *extractor) walk(n node) {
	if x.first[n] != 0 {
		x.visit(n)
		return
	}
	x.descend(n)
}

func (x *extractor) descend(n node) {
	for child := n + 1; child < x.after(n); child = x.after(child) {
		x.walk(child)
	}
}

func (x *extractor) visit(n node) {
	if x.note(n) {
		return
	}
	outer, scoped := x.context, false
	x.refer(n)
	for f := range x.of(n) {
		switch f.role {
		case defines:
			scoped = x.define(n, f, outer) || scoped
		case extends:
			x.extend(f)
		case opensScope:
			scoped, x.inCode = true, true
		case opensBlock:
			scoped = true
		case prefixesImports:
			x.imported += x.text(f.parts[modulePart]) + "::"
			x.spend(f.parts[modulePart])
		}
	}
	if scoped {
		x.scope = len(x.bound)
	}
	for f := range x.of(n) {
		switch f.role {
		case bindsLocal:
			x.bindFact(n, f)
		case hidesEarly:
			x.hideEarly(f)
		}
	}
	if x.find(n, decorates) != nil {
		x.decorate(n)
	} else {
		x.descend(n)
	}
	if scoped {
		x.unbind(x.scope)
	}
	if x.def == outer.def && x.owner == outer.owner {
		outer.section = x.section
	}
	x.context = outer
	for f := range x.of(n) {
		if f.role == assigns || x.isLocal(f) {
			x.bindFact(n, f)
		}
	}
}

// note acts on the facts that open nothing, and reports whether that is all there is to the node.
func (x *extractor) note(n node) (done bool) {
	firstImport := len(x.file.Imports)
	for f := range x.of(n) {
		switch f.role {
		case isSkipped:
			return true
		case isComment:
			x.addComment(n)
			done = true
		case isDoc:
			x.file.Defs[x.def].Doc = cleanDoc(unquote(x.text(n)))
			done = true
		case isPackage:
			outer := x.file.Package
			if x.file.Package = dotted(x.text(n)); f.marks&many != 0 && outer != "" {
				x.file.Package = outer + "." + x.file.Package
			}
			done = true
		case imports:
			x.addImport(n, f, firstImport)
			done = true
		case modifies:
			x.modify(n, f.marks)
		case opensSection:
			x.section = f.marks
		case exports:
			x.export(f)
		case isBase:
			if base := x.typeName(n); isNamed(base) {
				def := &x.file.Defs[x.def]
				def.Bases = append(def.Bases, base)
				x.spendChain(n)
			}
		}
	}
	return done
}

func (x *extractor) addImport(n node, f *fact, first int) {
	in := outline.Import{Module: x.imported + unquote(x.pathTo(f.parts[modulePart])), Name: unquote(x.text(f.parts[namePart])), Line: x.line(n)}
	if path := f.parts[pathPart]; path != 0 {
		in.Module += x.pathTo(path)
		in.Module = strings.TrimSuffix(in.Module, "::self")
		if cut := strings.LastIndexAny(in.Module, `.:\`); cut >= 0 {
			in.Module, in.Name = strings.TrimRight(in.Module[:cut], ":"), in.Module[cut+1:]
		} else {
			in.As = in.Module
		}
	}
	switch {
	case f.marks&all != 0:
		in.Module, in.Name = strings.TrimSuffix(in.Module, "::"), "*"
	case f.marks&byDefault != 0:
		in.Name = "default"
	case in.Name != "":
		in.As = in.Name
	}
	if as := f.parts[asPart]; as != 0 {
		in.As = x.text(as)
	}
	if count := len(x.file.Imports); in.Module == "" || count > first && x.file.Imports[count-1] == in {
		return
	}
	x.file.Imports = append(x.file.Imports, in)
	x.unshadow(in.As)
}

// pathTo is n's text, and that of the names and dots before it where a grammar has no one node for a.b.c.
func (x *extractor) pathTo(n node) string {
	first := n
	for first > root+1 && x.text(first-1) == "." {
		first -= 2
	}
	return x.source[x.start(first):x.end(n)]
}

// dotted writes a qualified name with dots, whatever the language's own separator.
func dotted(name string) string {
	if !strings.ContainsAny(name, `:\`) {
		return name
	}
	return strings.Join(strings.FieldsFunc(name, func(c rune) bool { return c == ':' || c == '\\' }), ".")
}
