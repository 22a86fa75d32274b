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

type queryParser struct {
	scanner.Scanner
	token   rune
	grammar *sitter.Language
	tests   []test
}

// compileQuery panics on a mistake, as regexp.MustCompile does: queries are part of the program.
func compileQuery(grammar *sitter.Language, source string) query {
	r := queryParser{grammar: grammar}
	r.Init(strings.NewReader(source))
	r.IsIdentRune = isQueryNameRune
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

func isQueryNameRune(c rune, position int) bool {
	if c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' {
		return true
	}
	return position > 0 && (c == '.' || c == '-' || '0' <= c && c <= '9')
}

// next moves on by a token, and returns the text of the one that it leaves.
func (r *queryParser) next() string {
	text := r.TokenText()
	r.require(r.token != scanner.EOF, "end")
	r.token = r.Scan()
	for r.token == ';' { // a comment
		for r.Peek() != '\n' && r.Peek() != scanner.EOF {
			r.Next()
		}
		r.token = r.Scan()
	}
	return text
}

func (r *queryParser) expect(token rune) {
	r.require(r.token == token, r.TokenText())
	r.next()
}

func (r *queryParser) accept(token rune) bool {
	if r.token != token {
		return false
	}
	r.next()
	return true
}

func (r *queryParser) require(ok bool, what string) {
	if !ok {
		panic(fmt.Sprintf("query line %d: unexpected %s", r.Line, what))
	}
}

func (r *queryParser) quoted() string {
	token := r.next()
	text, err := strconv.Unquote(token)
	r.require(err == nil, token)
	return text
}

func (r *queryParser) fieldID() uint16 {
	name := r.next()
	id := r.grammar.FieldIdForName(name)
	r.require(id != 0, name)
	return id
}

func (r *queryParser) symbolID(name string, named bool) uint16 {
	id := r.grammar.IdForNodeKind(name, named)
	r.require(id != 0 && (name == "ERROR" || r.grammar.NodeKindIsVisible(id)), name)
	return id
}

// step reads a step, or a predicate, for which it returns nil.
func (r *queryParser) step() *step {
	s := &step{}
	switch {
	case r.token == scanner.String:
		s.symbol = r.symbolID(r.quoted(), false)
		s.token = true
	case r.TokenText() == "_":
		r.next()
	case r.token == scanner.Ident:
		field := r.fieldID()
		r.expect(':')
		s = r.step()
		s.field = field
	case r.token == '[':
		r.next()
		for !r.accept(']') {
			s.choices = append(s.choices, r.step())
		}
		s.token = s.choices[0].token
	default:
		r.expect('(')
		if r.accept('#') {
			r.predicate()
			return nil
		}
		s = r.parenthesized()
	}

	if r.accept('?') {
		s.optional = true
	}
	for r.accept('@') {
		name := r.next()
		c, known := captureNamed(name)
		r.require(known, "@"+name)
		s.captures = append(s.captures, c)
	}
	return s
}

// parenthesized reads what follows an opening bracket: a node with its children, or one step grouped with its predicates.
func (r *queryParser) parenthesized() *step {
	if r.token != scanner.Ident {
		s := r.step()
		for !r.accept(')') {
			sibling := r.step()
			r.require(sibling == nil, "group of siblings")
		}
		return s
	}

	s := &step{}
	if name := r.next(); name == "_" {
		s.named = true
	} else {
		s.symbol = r.symbolID(name, true)
	}
	r.children(s)
	return s
}

// children reads a node's children, anchors and negated fields, up to its closing bracket.
func (r *queryParser) children(parent *step) {
	var previous *step
	anchored := false
	for !r.accept(')') {
		if r.accept('.') {
			anchored = true
			continue
		}
		if r.accept('!') {
			parent.without = append(parent.without, r.fieldID())
			continue
		}
		child := r.step()
		if child == nil {
			continue
		}
		child.adjacent = anchored
		child.touching = anchored && (child.token || previous != nil && previous.token)
		parent.children = append(parent.children, child)
		previous = child
		anchored = false
	}
	if anchored {
		previous.last = true
	}
}

// predicate reads what follows the # of a predicate, and adds it to the pattern's tests.
func (r *queryParser) predicate() {
	name, negated := strings.CutPrefix(r.next(), "not-")
	r.require(name == "eq" || name == "any-of" || name == "match", "#"+name)
	r.expect('?')
	r.expect('@')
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
