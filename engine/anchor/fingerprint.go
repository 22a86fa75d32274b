package anchor

import (
	"slices"

	"mesh/engine/identifier"

	"github.com/cespare/xxhash/v2"
)

// Sizes in tokens. Any change to a small piece may change what it does. Most changes to a large one have nothing to do with any one fact.
const (
	smallPiece    = 30
	middlingPiece = 350
	largePiece    = 600
)

// scopeFor says how much of a piece to compare, when the fact says more than Mesh can check.
func scopeFor(p *piece, s *statement) Scope {
	size := len(p.tokens())
	switch {
	case size <= smallPiece:
		return WholePiece
	case s.denies && !p.callable && size <= largePiece: // a table or a type may gain what it lacks under any name
		return WholePiece
	case (s.denies || s.restricts) && size <= middlingPiece: // and so may a function, in lines that share no word with the fact
		return WholePiece
	case len(statementsWithin(TellingLines, p, s)) > 0:
		return TellingLines
	case len(statementsWithin(RelatedLines, p, s)) > 0:
		return RelatedLines
	}
	return WholePiece
}

// fingerprint changes when the code within a scope does, and not with its layout or comments.
func fingerprint(p *piece, scope Scope, s *statement) Hash {
	all := p.tokens()
	if scope == CitedOnly || scope == WholePiece {
		return hashTokens(all)
	}
	sum := hashOf() // a sum, so that the order of a class's methods does not matter
	for _, tokens := range statementsWithin(scope, p, s) {
		sum += hashTokens(tokens) + Hash(tokens[0].nesting-all[0].nesting)
	}
	return sum
}

// hashTokens leaves out the marks that formatters add and remove, and the keyword that a declaration loses in a group.
func hashTokens(tokens []token) Hash {
	digest := xxhash.New()
	for _, t := range tokens {
		declares := t.kind == word && (t.text == "const" || t.text == "var" || t.text == "let")
		if !t.isOneOf("(),;") && !declares {
			_, _ = digest.WriteString(t.text) // it cannot fail
			_, _ = digest.Write([]byte{0, t.nesting - tokens[0].nesting})
		}
	}
	return Hash(digest.Sum64())
}

// statementsWithin picks the statements of a piece that have enough in common with the fact.
func statementsWithin(scope Scope, p *piece, s *statement) [][]token {
	enough := 1
	if scope == TellingLines {
		enough = 2
	}
	var own []string // all of a piece is about these
	if !p.isFile {
		own = termsOf(p.name)
	}
	return filter(statementsOf(p.tokens()), func(tokens []token) bool {
		shared := map[string]bool{}
		for _, t := range tokens {
			if s.spellsOut(p.file, t) && !identifier.Occurs(p.name, t.text) {
				return true
			}
			for _, term := range p.file.termsOf(t) {
				if s.terms[term] && !slices.Contains(own, term) {
					shared[term] = true
				}
			}
		}
		return len(shared) >= enough
	})
}

// spellsOut reports whether a token is one of the fact's names or values.
func (s *statement) spellsOut(f *file, t token) bool {
	return s.hasName(t.text) || slices.ContainsFunc(s.values, func(value string) bool { return !isKeywordValue(value) && f.isValue(t, value) })
}

// statementsOf splits code at the same places however its lines are wrapped.
func statementsOf(tokens []token) (statements [][]token) {
	var brackets []string
	start := 0
	for i, t := range tokens {
		switch {
		case t.depthChange() > 0:
			brackets = append(brackets, t.text)
		case t.depthChange() < 0 && len(brackets) > 0:
			brackets = brackets[:len(brackets)-1]
		}
		inBlock := len(brackets) == 0 || brackets[len(brackets)-1] == "{"
		switch {
		case t.isOneOf("{}"), inBlock && t.isOneOf(",;"):
			statements = append(statements, tokens[start:i])
			start = i + 1
		case inBlock && endsLine(tokens, i):
			statements = append(statements, tokens[start:i+1])
			start = i + 1
		}
	}
	return append(statements, tokens[start:])
}

// endsLine reports whether a token is the last of its line, and the next line does not plainly carry on from it.
func endsLine(tokens []token, i int) bool {
	if i+1 == len(tokens) {
		return true
	}
	last, next := tokens[i], tokens[i+1]
	return next.line > last.line && !last.isOneOf("=+|&.([{") && !next.isOneOf(".?:+|&")
}
