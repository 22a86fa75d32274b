package syntax

import (
	"cmp"
	"strings"

	"mesh/engine/code/outline"
)

// refer reports the call or the use of a name that n is, if it is one.
func (x *extractor) refer(n node) {
	if x.spent[n] {
		return
	}
	for f := range x.of(n) {
		switch f.role {
		case isCall:
			if f.parts[calleePart] == n && x.isVariable(n) {
				continue
			}
			if !x.spent[cmp.Or(f.parts[calleePart], f.parts[namePart])] { // by a decorator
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
			x.spendChain(n)
		case isVerbatim:
			x.addVerbatimCalls(n)
		case isThis, isSuper, isSelf:
		default:
			continue
		}
		return
	}
}

// addUse reports a name once for each definition that uses it.
func (x *extractor) addUse(n, name node) {
	if x.spent[name] || x.find(n, bindsLocal) != nil || x.find(n, defines) != nil || x.find(n, isList) != nil {
		return
	}
	target := x.eval(n, asName)
	key := member{x.def, string(target)}
	if target[0] != '?' && isNamed(target) && !x.used[key] {
		x.used[key] = true
		x.file.Refs = append(x.file.Refs, outline.Ref{From: x.def, Line: x.line(name), Kind: outline.Uses, Target: target})
	}
}

func (x *extractor) addCall(f *fact, kind outline.RefKind) {
	name := cmp.Or(f.parts[calleePart], f.parts[namePart])
	ref := outline.Ref{From: x.def, Line: x.lastLine(name), Kind: kind, Target: x.target(f)}
	x.spendParts(f)
	if isNamed(ref.Target) {
		x.file.Refs = append(x.file.Refs, ref)
	}
}

func (x *extractor) addVerbatimCalls(n node) {
	text, line, start := x.text(n), x.line(n), 0
	for i := range len(text) {
		if isWordByte(text[i]) {
			continue
		}
		name, before := text[start:i], text[:start]
		if text[i] == '(' && isPlainName(name) && !isControlWord(name) && x.lookup(name) == nil && !strings.HasSuffix(before, "#") {
			if strings.HasSuffix(before, ".") || strings.HasSuffix(before, "->") {
				name = "?." + name
			}
			x.file.Refs = append(x.file.Refs, outline.Ref{From: x.def, Line: line, Kind: outline.Calls, Target: outline.Expr(name)})
		} else if text[i] == '\n' {
			line++
		}
		start = i + 1
	}
}

func isControlWord(word string) bool {
	return word == "if" || word == "for" || word == "while" || word == "switch" || word == "return" || word == "sizeof"
}

// spend keeps a name, and whatever it is made of, from being reported as used.
func (x *extractor) spend(n node) {
	for i := n; i < x.after(n); i++ {
		x.spent[i] = true
	}
}

// spendChain spends the names in a.b.c, but no call or argument on the way.
func (x *extractor) spendChain(n node) {
	if n == 0 || x.spent[n] {
		return
	}
	for f := range x.of(n) {
		switch f.role {
		case isCall:
			return
		case isMember:
			x.spendParts(f)
		case isSame:
			if f.parts[typePart] != 0 {
				continue
			}
			x.spendChain(f.parts[valuePart])
		}
	}
	x.spent[n] = true
}

func (x *extractor) spendParts(f *fact) {
	x.spendChain(f.parts[calleePart])
	x.spendChain(f.parts[objectPart])
	for name := node(0); f != nil && f.parts[namePart] > name; f = x.find(name, isPart) {
		name = f.parts[namePart]
		x.spent[name] = true
		x.spendChain(f.parts[ownerPart])
	}
}
