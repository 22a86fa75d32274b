package syntax

import "slices"

// A query is written in a subset of tree-sitter's query language: (node), (_), _, "token", field:, !field, [choices], the anchor .,
// the quantifier ?, and #eq?, #any-of? and #match? against strings, each also as #not-. It has no *, +, supertypes or sibling groups.
//
// Tree-sitter's own engine is not used, for two reasons. It analyses the whole grammar to compile a query, and each command that
// indexes an edited file would wait for that: 24 ms of CPU time for Python, 100 ms for C# and 175 ms for TypeScript or Ruby, where
// this takes about 1 ms (see BenchmarkCompileQuery). It also matches slowly: parsing and matching Scrapy's 3.1 MB of Python takes
// 0.89 s with it, and 0.39 s with this.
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
