package claim

import (
	"slices"
	"strings"
)

// clause is one assertion.
type clause struct {
	trait           // of all its words
	terms    []term // without filler
	weighty  []term // those of them that are not light
	rejected []term // what it gives up: the X of "moved from X" and "instead of X"
	scopes   []term // named in it or in a clause before it
	negated  bool
	question bool
}

func readClauses(terms []term) (clauses []clause) {
	var scopes []term
	start := 0
	for i := 0; i <= len(terms); i++ {
		end := at(terms, i)
		endsSentence := end.kind == mark && strings.Contains(sentenceEnds, end.text)
		if !endsSentence && !divides(terms[start:i], end, terms[min(i+1, len(terms)):]) {
			continue
		}
		c := readClause(terms[start:i])
		if own := keep(c.terms, func(t term) bool { return t.has(scope) || t.kind == label }); len(own) > 0 {
			scopes = own
		}
		c.scopes = scopes
		c.question = end.text == "?"
		start = i + 1
		if len(c.terms)+len(c.rejected) > 0 {
			clauses = append(clauses, c)
		}
	}
	return clauses
}

// says reports whether the clause has an English word.
func (c clause) says(word string) bool { return find(c.terms, stem(word)) >= 0 }

// reports tells a record of what happened, which stays true, from a claim about how things are.
func (c clause) reports() bool { return c.has(past) && !c.has(change) }

// divides reports whether t stands between two clauses, not merely between two parts of one.
func divides(before []term, t term, after []term) bool {
	if t.has(pause) {
		return true
	}
	if t.key != "and" && (t.kind != mark || !strings.Contains(clauseEnds, t.text)) {
		return false
	}
	if end := slices.IndexFunc(after, func(t term) bool { return t.kind == mark }); end >= 0 {
		after = after[:end]
	}
	if len(after) == 0 || after[0].text == "not" || after[0].has(rejecting|pivot) || len(before) > 0 && before[0].has(condition) {
		return false
	}
	return slices.ContainsFunc(before, isVerb) && slices.ContainsFunc(after, isVerb)
}

func readClause(terms []term) (c clause) {
	settleVerbs(terms)
	markSubject(terms)
	markLinks(terms)
	markSides(terms)
	from, to := findRejected(terms)
	c.terms = make([]term, 0, len(terms))
	for i, t := range terms {
		if from <= i && i < to {
			if isContent(t) {
				c.rejected = append(c.rejected, t)
			}
			continue
		}
		c.trait |= t.trait
		if predicates(t) {
			c.trait |= verb
		}
		if t.has(not) != (t.has(reversed) && t.has(opposite)) {
			c.negated = !c.negated
		}
		if isContent(t) {
			c.terms = append(c.terms, t)
		}
	}
	if at(terms, 0).isPastForm() && !slices.ContainsFunc(terms[1:], isAuxiliary) {
		c.trait |= past
	}
	c.weighty = keep(c.terms, weighty)
	return c
}

func keep(terms []term, wanted func(term) bool) (kept []term) {
	for i, t := range terms {
		if wanted(t) {
			kept = append(slices.Grow(kept, len(terms)-i), t)
		}
	}
	return kept
}
