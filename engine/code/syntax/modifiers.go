package syntax

import (
	"mesh/engine/code/outline"
)

// pendingModifiers is what decorators and modifiers have said of a definition that is still to come.
type pendingModifiers struct {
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
	if m&fixture != 0 {
		def.Flags |= outline.Fixture
	}
	if m&autouse != 0 {
		def.Flags |= outline.Autouse
	}
}

// inHeader reports whether n comes before the name of the definition around it.
func (x *extractor) inHeader(n node) bool { return n < x.name }

func (x *extractor) inParameters(n node) bool {
	return x.name < n && n < x.body && x.file.Defs[x.def].Kind.IsCallable()
}

// modify gives marks to the definitions whose header holds n, or else keeps them for the next one.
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

	x.extendComment(n)
	if x.line(n) > x.pending.until {
		x.pending = pendingModifiers{}
	}
	x.pending.marks |= m
	x.pending.until = x.lastLine(n) + 1
}

// applyPending gives a new definition the modifiers and decorators just above it.
func (x *extractor) applyPending(n node, id int32, def *outline.Def) {
	if x.line(n) <= x.pending.until {
		x.pending.marks.apply(def)
		for _, ref := range x.pending.refs {
			x.file.Refs[ref].From = id
		}
	}
	x.pending = pendingModifiers{}
}

// decorate reports a decorator, and all that its arguments name, as references from the definition that it decorates.
func (x *extractor) decorate(n node) {
	f := x.find(n, decorates)
	if x.inParameters(n) {
		x.addCall(f, outline.Uses)
		x.descend(n)
		return
	}

	first := len(x.file.Refs)
	x.addCall(f, outline.Decorates)
	x.descend(n)
	x.modify(n, override)
	if x.inHeader(n) {
		return
	}
	for ref := first; ref < len(x.file.Refs); ref++ {
		x.pending.refs = append(x.pending.refs, ref)
	}
}

// export gives marks to a member by its name. The member may be defined further down.
func (x *extractor) export(f *fact) {
	key := member{x.def, unquote(x.text(f.parts[namePart]))}
	x.deferred = append(x.deferred, func() {
		if id, ok := x.members[key]; ok {
			f.marks.apply(&x.file.Defs[id])
		}
	})
}
