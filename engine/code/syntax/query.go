package syntax

import "slices"

// A query is written in a subset of tree-sitter's query language: (node), (_), _, "token", field:, !field, [choices], the anchor .,
// the quantifier ?, and #eq?, #any-of? and #match? against strings, each also as #not-. It has no *, +, supertypes or sibling groups.
//
// Tree-sitter's own engine is not used, because it analyses the whole grammar to compile a query. A command that indexes one edited
// file would wait for that: 20 ms for Java, 100 ms for JavaScript or Rust and 250 ms for TypeScript or Ruby, where this takes
// 1 or 2 ms. BenchmarkCompileQuery compares the two.
type query [][]*pattern // by the symbol of the pattern's outermost node

type pattern struct {
	*step
	tests []test
}

// step matches one node.
type step struct {
	symbol, field uint16 // 0 for any
	named         bool
	choices       []*step
	children      []*step
	without       []uint16 // fields that it must lack
	captures      []capture

	optional bool
	token    bool // it is a keyword or punctuation, next to which an anchor skips nothing
	adjacent bool // no named node lies between it and the step before, or its parent's start
	touching bool // nor does a token
	last     bool // no named node follows it
}

// test is a predicate on a capture's text.
type test struct {
	capture string
	holds   func(string) bool
}

func (s *step) admits(symbol uint16) bool {
	if s.choices == nil {
		return s.symbol == 0 || s.symbol == symbol
	}
	return slices.ContainsFunc(s.choices, func(choice *step) bool { return choice.admits(symbol) })
}
