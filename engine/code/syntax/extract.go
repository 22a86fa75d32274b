package syntax

import (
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

	consumed     []bool           // by node: it is a definition's name or part of a reference, so it is not reported as a use
	settled      []bool           // by node: it is a name that no later pattern may bind as a local
	members      map[member]int32 // the place of each definition in the file's Defs
	used         map[member]bool  // the uses that have been reported
	depth, steps int              // of the expression being read
	pending      pendingModifiers
	comment      comment
	deferred     []func() // what needs every definition of the file
}

// context is what a node passes down to its descendants.
type context struct {
	def      int32  // the innermost definition
	name     node   // its name
	body     node   // its body, or where that would be
	sibling  int32  // the first definition that shares its header, as in `int a, b`
	self     string // the name of the type around
	owner    string // of an extension's members
	section  marks  // set by the enclosing `public:` or `private` section
	inCode   bool   // variables here are locals
	scope    int    // where the innermost scope's locals start
	imported string // the prefix of the imports here, as in Rust's `use a::{b, c}`
}

// member is a name within a definition.
type member struct {
	def  int32
	name string
}

var spareFacts = sync.Pool{New: func() any { return new(facts) }}

// extract fills in a file's outline from its tree.
func extract(l *language, t *tree, file *outline.File) {
	fs := spareFacts.Get().(*facts)
	defer spareFacts.Put(fs)
	l.query.match(t, fs)

	x := extractor{
		tree:     t,
		facts:    fs,
		language: l,
		file:     file,
		locals:   locals{latest: map[string]int{}},
		consumed: make([]bool, len(t.nodes)),
		settled:  make([]bool, len(t.nodes)),
		members:  map[member]int32{},
		used:     map[member]bool{},
	}
	x.walk(root)
	x.flushComment()
	for _, finish := range x.deferred {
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

// visit acts on a node that has facts, and on its descendants.
func (x *extractor) visit(n node) {
	done := x.applyFacts(n)
	if done {
		return
	}
	outer := x.context
	x.addReference(n)
	scoped := x.enter(n, outer)
	if scoped {
		x.scope = len(x.bound)
	}
	x.bindAtStart(n)

	if x.has(n, decorates) {
		x.decorate(n)
	} else {
		x.descend(n)
	}

	if scoped {
		x.unbind(x.scope)
	}
	if x.def == outer.def && x.owner == outer.owner {
		outer.section = x.section // a section lasts to the end of its definition
	}
	x.context = outer
	x.bindAtEnd(n)
}

// enter sets the context for a node's descendants, and reports whether their locals end with the node.
func (x *extractor) enter(n node, outer context) (scoped bool) {
	for f := range x.of(n) {
		switch f.role {
		case defines:
			opens := x.define(n, f, outer)
			scoped = scoped || opens
		case extends:
			x.extend(f)
		case opensScope:
			scoped = true
			x.inCode = true
		case opensBlock:
			scoped = true
		case prefixesImports:
			x.imported += x.text(f.parts[modulePart]) + "::"
			x.consume(f.parts[modulePart])
		}
	}
	return scoped
}

// applyFacts acts on the facts that leave the context's scope alone, and reports whether that is all there is to the node.
func (x *extractor) applyFacts(n node) (done bool) {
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
			x.setPackage(n, f)
			done = true
		case imports:
			x.addImport(n, f, firstImport)
			done = true
		case loads:
			x.addLoad(n, f, firstImport)
			done = true
		case isInjected:
			x.addUseOf(x.def, outline.Expr("@"+x.text(n)), n)
		case modifies:
			x.modify(n, f.marks)
		case opensSection:
			x.section = f.marks
		case exports:
			x.export(f)
		case isBase:
			x.addBase(n)
		}
	}
	return done
}
