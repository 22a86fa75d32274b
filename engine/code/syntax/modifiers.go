package syntax

import (
	"mesh/engine/code/outline"
)

// waiting is what decorators and modifiers have said of a definition that is still to come.
type waiting struct {
	marks marks
	refs  []int // places in the file's Refs
	until int32 // the last line that it may start on
}

func (m marks) apply(def *outline.Def) {
	if m&public != 0 {
		def.Flags |= outline.Public
	}
	if m&private != 0 {
		def.Flags &^= outline.Public
	}
	if m&abstract != 0 {
		def.Flags |= outline.Abstract
	}
	if m&override != 0 {
		def.Flags |= outline.Decorated
	}
	if m&byDefault != 0 {
		def.Flags |= outline.Default
	}
}

// inHeader reports whether n comes before the name of the definition around it.
func (x *extractor) inHeader(n node) bool { return n < x.name }

func (x *extractor) inParameters(n node) bool {
	return x.name < n && n < x.body && x.file.Defs[x.def].Kind.IsCallable()
}

func (x *extractor) modify(n node, m marks) {
	if x.inHeader(n) {
		for id := x.sibling; id <= x.def; id++ {
			m.apply(&x.file.Defs[id])
		}
		return
	}
	if x.inParameters(n) {
		return
	}
	x.stretchComment(n)
	if x.line(n) > x.waiting.until {
		x.waiting = waiting{}
	}
	x.waiting.marks |= m
	x.waiting.until = x.lastLine(n) + 1
}

func (x *extractor) decorate(n node) {
	f, first := x.find(n, decorates), len(x.file.Refs)
	if x.inParameters(n) {
		x.addCall(f, outline.Uses)
		x.descend(n)
		return
	}
	x.addCall(f, outline.Decorates)
	x.descend(n)
	x.modify(n, override)
	for ref := first; ref < len(x.file.Refs) && !x.inHeader(n); ref++ {
		x.waiting.refs = append(x.waiting.refs, ref)
	}
}

func (x *extractor) export(f *fact) {
	key, m := member{x.def, unquote(x.text(f.parts[namePart]))}, f.marks
	x.later = append(x.later, func() {
		if id, ok := x.members[key]; ok {
			m.apply(&x.file.Defs[id])
		}
	})
}
