package syntax

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/scanner"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// A query is written in a subset of tree-sitter's query language: (node), (_), _, "token", field:, !field, [choices], the anchor .,
// the quantifier ?, and #eq?, #any-of? and #match? against strings, each also as #not-. It has no *, +, supertypes or sibling groups.
// Tree-sitter's own engine analyses the whole grammar to compile a query, which takes some 180 ms where this takes 4.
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

type queryReader struct {
	scanner.Scanner
	token   rune
	grammar *sitter.Language
	tests   []test
}

// compileQuery panics on a mistake, as regexp.MustCompile does: queries are part of the program.
func compileQuery(grammar *sitter.Language, source string) query {
	r := queryReader{grammar: grammar}
	r.Init(strings.NewReader(source))
	r.IsIdentRune = func(c rune, i int) bool {
		return c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || i > 0 && (c == '.' || c == '-' || '0' <= c && c <= '9')
	}
	r.next()
	q := make(query, grammar.NodeKindCount())
	for r.token != scanner.EOF {
		r.tests = nil
		p := &pattern{step: r.step()}
		p.tests = r.tests
		for symbol := range q {
			if p.admits(uint16(symbol)) {
				q[symbol] = append(q[symbol], p)
			}
		}
	}
	return q
}

func (s *step) admits(symbol uint16) bool {
	if s.choices == nil {
		return s.symbol == 0 || s.symbol == symbol
	}
	return slices.ContainsFunc(s.choices, func(choice *step) bool { return choice.admits(symbol) })
}

// next moves on by a token, and returns the text of the one that it leaves.
func (r *queryReader) next() string {
	text := r.TokenText()
	r.require(r.token != scanner.EOF, "end")
	for r.token = r.Scan(); r.token == ';'; r.token = r.Scan() {
		for r.Peek() != '\n' && r.Peek() != scanner.EOF {
			r.Next()
		}
	}
	return text
}

func (r *queryReader) accept(token rune) bool {
	if r.token != token {
		return false
	}
	r.next()
	return true
}

func (r *queryReader) require(ok bool, what string) {
	if !ok {
		panic(fmt.Sprintf("query line %d: unexpected %s", r.Line, what))
	}
}

func (r *queryReader) quoted() string {
	token := r.next()
	text, err := strconv.Unquote(token)
	r.require(err == nil, token)
	return text
}

func (r *queryReader) fieldID() uint16 {
	name := r.next()
	id := r.grammar.FieldIdForName(name)
	r.require(id != 0, name)
	return id
}

func (r *queryReader) symbolID(name string, named bool) uint16 {
	id := r.grammar.IdForNodeKind(name, named)
	r.require(id != 0 && (name == "ERROR" || r.grammar.NodeKindIsVisible(id)), name)
	return id
}

// step reads a step, or a predicate, for which it returns nil.
func (r *queryReader) step() *step {
	s := &step{}
	switch {
	case r.token == scanner.String:
		s.symbol, s.token = r.symbolID(r.quoted(), false), true
	case r.TokenText() == "_":
		r.next()
	case r.token == scanner.Ident:
		field := r.fieldID()
		r.require(r.accept(':'), r.TokenText())
		s = r.step()
		s.field = field
	case r.accept('['):
		for !r.accept(']') {
			s.choices = append(s.choices, r.step())
		}
		s.token = s.choices[0].token
	case r.accept('('):
		if r.accept('#') {
			r.predicate()
			return nil
		}
		s = r.parenthesized()
	default:
		r.require(false, r.TokenText())
	}
	s.optional = r.accept('?') || s.optional
	for r.accept('@') {
		name := r.next()
		c, known := captureNamed(name)
		r.require(known, "@"+name)
		s.captures = append(s.captures, c)
	}
	return s
}

func (r *queryReader) parenthesized() *step {
	s := &step{named: true}
	if r.token != scanner.Ident { // one step, grouped with its predicates
		s = r.step()
		for !r.accept(')') {
			r.require(r.step() == nil, "group of siblings")
		}
		return s
	}
	if name := r.next(); name != "_" {
		s.symbol, s.named = r.symbolID(name, true), false
	}
	anchored := false
	for !r.accept(')') {
		if r.accept('.') {
			anchored = true
		} else if r.accept('!') {
			s.without = append(s.without, r.fieldID())
		} else if child := r.step(); child != nil {
			child.adjacent, anchored = anchored, false
			child.touching = child.adjacent && (child.token || len(s.children) > 0 && s.children[len(s.children)-1].token)
			s.children = append(s.children, child)
		}
	}
	if anchored {
		s.children[len(s.children)-1].last = true
	}
	return s
}

func (r *queryReader) predicate() {
	name, negated := strings.CutPrefix(r.next(), "not-")
	r.require(r.accept('?') && r.accept('@') && (name == "eq" || name == "any-of" || name == "match"), "#"+name)
	captured := r.next()
	var words []string
	for !r.accept(')') {
		words = append(words, r.quoted())
	}
	holds := func(text string) bool { return slices.Contains(words, text) }
	if name == "match" {
		holds = regexp.MustCompile(words[0]).MatchString
	}
	r.tests = append(r.tests, test{captured, func(text string) bool { return holds(text) != negated }})
}
