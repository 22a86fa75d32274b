package syntax

import (
	"cmp"
	"strings"

	"mesh/engine/code/outline"
)

// addUse reports a name once for each definition that uses it.
func (x *extractor) addUse(n, name node) {
	if x.consumed[name] || x.has(n, bindsLocal) || x.has(n, defines) || x.has(n, isList) {
		return
	}
	x.addUseOf(x.def, x.eval(n, asName), name)
}

// addUseOf reports that a definition uses a target at a node, if the target ends in a name.
func (x *extractor) addUseOf(from int32, target outline.Expr, name node) {
	key := member{from, string(target)}
	if !isNamed(target) || x.used[key] {
		return
	}
	x.used[key] = true
	x.file.Refs = append(x.file.Refs, outline.Ref{From: from, Line: x.line(name), Kind: outline.Uses, Target: target})
}

// addCall reports what a call or decorator names.
func (x *extractor) addCall(f *fact, kind outline.RefKind) {
	ref := outline.Ref{From: x.def, Line: x.lastLine(calledName(f)), Kind: kind, Target: x.target(f)}
	x.consumeParts(f)
	if isNamed(ref.Target) {
		x.file.Refs = append(x.file.Refs, ref)
	}
}

// addVerbatimCalls takes each name before a bracket in a macro's unparsed body for a call.
func (x *extractor) addVerbatimCalls(n node) {
	text := x.text(n)
	line := x.line(n)
	start := 0
	for i := range len(text) {
		if isWordByte(text[i]) {
			continue
		}
		switch text[i] {
		case '(':
			x.addVerbatimCall(text[:start], text[start:i], line)
		case '\n':
			line++
		}
		start = i + 1
	}
}

func (x *extractor) addVerbatimCall(before, name string, line int32) {
	pasted := strings.HasSuffix(before, "#")
	if pasted || !isPlainName(name) || isControlWord(name) || x.lookup(name) != nil {
		return
	}
	if strings.HasSuffix(before, ".") || strings.HasSuffix(before, "->") {
		name = "?." + name
	}
	x.file.Refs = append(x.file.Refs, outline.Ref{From: x.def, Line: line, Kind: outline.Calls, Target: outline.Expr(name)})
}

func isControlWord(word string) bool {
	return word == "if" || word == "for" || word == "while" || word == "switch" || word == "return" || word == "sizeof"
}

// consume keeps a name, and whatever it is made of, from being reported as used.
func (x *extractor) consume(n node) {
	for i := n; i < x.after(n); i++ {
		x.consumed[i] = true
	}
}

// consumeChain consumes the names in a.b.c, but no call or argument on the way.
func (x *extractor) consumeChain(n node) {
	if n == 0 || x.consumed[n] {
		return
	}
	for f := range x.of(n) {
		switch f.role {
		case isCall:
			return
		case isMember:
			x.consumeParts(f)
		case isSame:
			if f.parts[typePart] != 0 {
				continue
			}
			x.consumeChain(f.parts[valuePart])
		}
	}
	x.consumed[n] = true
}

func (x *extractor) consumeParts(f *fact) {
	x.consumeChain(f.parts[calleePart])
	x.consumeChain(f.parts[objectPart])

	var name node
	for f != nil && f.parts[namePart] > name {
		name = f.parts[namePart]
		x.consumed[name] = true
		x.consumeChain(f.parts[ownerPart])
		f = x.find(name, isPart)
	}
}

// addReference reports the call or the use of a name that n is, if it is one.
func (x *extractor) addReference(n node) {
	if x.consumed[n] {
		return
	}
	for f := range x.of(n) {
		switch f.role {
		case isCall:
			if f.parts[calleePart] == n && x.isVariable(n) {
				continue
			}
			if !x.consumed[calledName(f)] { // a decorator has reported its own call
				x.addCall(f, outline.Calls)
			}
		case isIdentifier:
			if l := x.lookup(x.text(n)); l == nil || string(l.value) == l.name {
				x.addUse(n, n)
			}
		case isGlobal:
			x.addUse(n, n)
		case isMember:
			x.addUse(n, x.declarator(f).name)
			x.consumeChain(n)
		case isVerbatim:
			x.addVerbatimCalls(n)
		case isThis, isSuper, isSelf:
		default:
			continue
		}
		return
	}
}

func calledName(call *fact) node { return cmp.Or(call.parts[calleePart], call.parts[namePart]) }
