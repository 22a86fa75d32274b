// Package swift outlines Swift files.
//
// It has a reader of its own, because the one Go module with a generated Swift grammar also links in a second copy of tree-sitter.
// Swift's declarations start with keywords and its blocks are in brackets, which is enough structure for an outline.
package swift

import (
	"path"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

const (
	maxDepth     = 200 // of brackets
	maxExpr      = 160 // bytes, past which a value counts as unknown
	maxLookahead = 100 // tokens
	maxSignature = 800 // bytes of source

	unknown = "?"
	builtIn = "[?]" // its members are none of the project's
)

// reader walks the tokens of one file, and fills in its outline.
type reader struct {
	file   *outline.File
	source string
	tokens []token
	at     int // the next token
	context

	locals    map[string][]string // the values that each name has had, the innermost last
	bound     []string            // the names in locals, in the order in which they were bound
	used      map[outline.Ref]bool
	conformed map[string][]outline.Expr // the protocols that extensions add to each type
}

// context is what holds between two brackets.
type context struct {
	end         int    // the place of the closing bracket
	def         int32  // the innermost definition
	owner       string // of an extension's members
	self        string // the name of the type around
	inCode      bool   // variables here are locals
	inCondition bool   // a brace ends the expression, and is no trailing closure
	flags       outline.Flags
}

// Reads reports whether a file is named like Swift.
func Reads(name string) bool { return strings.EqualFold(path.Ext(name), ".swift") }

// Parse outlines a Swift file. With unclosed brackets or strings it keeps what it could read.
func Parse(name string, source []byte) *outline.File {
	text := string(source)
	tokens, whole := lex(text)
	lines := int32(strings.Count(strings.TrimSuffix(text, "\n"), "\n")) + 1
	r := reader{
		file:      &outline.File{Path: name, Language: "Swift", Partial: !whole},
		source:    text,
		tokens:    tokens,
		context:   context{end: len(tokens)},
		locals:    map[string][]string{},
		used:      map[outline.Ref]bool{},
		conformed: map[string][]outline.Expr{},
	}
	r.file.Defs = []outline.Def{{Name: path.Base(name), Kind: outline.Module, Line: 1, EndLine: lines}}
	r.statements()

	for i := range r.file.Defs {
		if def := &r.file.Defs[i]; def.Kind.IsType() && def.Parent == 0 {
			def.Bases = append(def.Bases, r.conformed[def.Name]...)
			delete(r.conformed, def.Name)
		}
	}
	return r.file
}

// token is the one at a place, or an empty one outside the brackets being read.
func (r *reader) token(at int) token {
	if at < 0 || at >= r.end {
		return token{}
	}
	return r.tokens[at]
}

func (r *reader) peek() token { return r.token(r.at) }

func (r *reader) is(text string) bool { return r.peek().text == text }

func (r *reader) accept(text string) bool {
	found := r.is(text)
	if found {
		r.at++
	}
	return found
}

func (r *reader) done() bool { return r.at >= r.end }

// previous is the token that was read last.
func (r *reader) previous() token { return r.tokens[max(0, min(r.at, len(r.tokens))-1)] }

// touches reports whether the next token is some text, with no space before it.
func (r *reader) touches(text string) bool { return r.is(text) && r.previous().end == r.peek().start }

func (r *reader) onSameLine() bool { return r.peek().line == r.previous().line }

// inBrackets has a function read what is between the next token and its closer.
func (r *reader) inBrackets(read func()) {
	outer := r.context
	closer := r.peek().closer
	r.end = closer
	r.inCondition = false
	r.at++
	read()
	r.context = outer
	r.at = closer + 1
}

// skip passes over a token, or over brackets and all between them.
func (r *reader) skip() { r.at = max(r.at, r.peek().closer) + 1 }

// inScope has a function read something whose locals end with it.
func (r *reader) inScope(read func()) {
	count := len(r.bound)
	read()
	for _, name := range r.bound[count:] {
		r.locals[name] = r.locals[name][:len(r.locals[name])-1]
	}
	r.bound = r.bound[:count]
}

func (r *reader) bind(name, value string) {
	r.locals[name] = append(r.locals[name], value)
	r.bound = append(r.bound, name)
}

// addRef notes each call of a target, and a definition's first use of it.
func (r *reader) addRef(kind outline.RefKind, target string, line int32) {
	ref := outline.Ref{From: r.def, Kind: kind, Target: outline.Expr(target)}
	if kind == outline.Uses && (r.used[ref] || target[0] == '?') {
		return
	}
	r.used[ref] = true
	ref.Line = line
	r.file.Refs = append(r.file.Refs, ref)
}

// withStep adds a step, such as "()" or ".name", to an Expr.
func withStep(value, step string) string {
	if value[0] == '[' || len(value)+len(step) > maxExpr {
		value = unknown
	}
	if value == unknown && step[0] != '.' {
		return unknown
	}
	return value + step
}

func element(value string) string {
	if value[0] == '[' {
		return value[1 : len(value)-1]
	}
	return withStep(value, "[]")
}

func isOneOf(text string, words ...string) bool { return slices.Contains(words, text) }
