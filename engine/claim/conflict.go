package claim

import (
	"slices"
	"strings"
)

// Conflicts reports whether two statements plainly cannot both hold.
func Conflicts(older, newer Statement) bool {
	a, b := older.point, newer.point
	if len(a.terms) == 0 || len(b.terms) == 0 {
		return false
	}
	if a.negations+b.negations > 0 {
		return denies(a, b)
	}
	return revalues(a, b) || reverses(a, b) || moves(a, b)
}

// denies is the rule for "X is cached" and "X is not cached". Under a condition, the negation may belong to that.
func denies(a, b outline) bool {
	if a.negations+b.negations != 1 || hasAny(a.sentence, conditions) || hasAny(a.sentence, hedges) {
		return false
	}
	return slices.EqualFunc(a.terms, b.terms, word.isSame)
}

// reverses is the rule for "Run A before B" and "Run B before A": the two sides of an order have changed places.
func reverses(a, b outline) bool {
	before, after, found := a.sides()
	newBefore, newAfter, newFound := b.sides()
	if !found || !newFound || !a.terms[len(before)].isSame(b.terms[len(newBefore)]) || !a.statesHowThingsAre() {
		return false
	}
	// What both sentences begin and end with belongs to neither side.
	for len(before) > 0 && len(newBefore) > 0 && before[0].isSame(newBefore[0]) {
		before, newBefore = before[1:], newBefore[1:]
	}
	for len(after) > 0 && len(newAfter) > 0 && after[len(after)-1].isSame(newAfter[len(newAfter)-1]) {
		after, newAfter = after[:len(after)-1], newAfter[:len(newAfter)-1]
	}
	return len(before) > 0 && slices.EqualFunc(before, newAfter, word.isSame) && slices.EqualFunc(after, newBefore, word.isSame)
}

// sides returns the terms on either side of a word such as "before".
func (o outline) sides() (before, after []word, found bool) {
	i := slices.IndexFunc(o.terms, func(w word) bool { return w.is(orders) })
	if i < 0 {
		return nil, nil, false
	}
	return o.terms[:i], o.terms[i+1:], true
}

// moves is the rule for "The limit is 10" and "We raised the limit to 20": the writer says
// that the same subject has gone over to another value of the same sort.
func moves(a, b outline) bool {
	to := slices.IndexFunc(b.terms, func(w word) bool { return w.text == "to" })
	if to < 0 || !hasAny(b.terms[:to], moveVerbs) || hasAny(a.terms, moveVerbs) {
		return false
	}
	// The "from X" of "moved from X to Y" is not part of the subject.
	subjectEnd := slices.IndexFunc(b.terms[:to], func(w word) bool { return w.text == "from" })
	if subjectEnd < 0 {
		subjectEnd = to
	}
	newTerms := slices.Concat(b.terms[:subjectEnd], b.terms[to:])
	lost := termsLacking(a.terms, newTerms)
	gained := termsLacking(newTerms, a.terms)
	if len(lost) != 1 || len(gained) != 1 || !slices.ContainsFunc(b.terms[to:], gained[0].isSame) {
		return false
	}

	was, is := lost[0], gained[0]
	hasSubject := len(termsLacking(a.terms, lost)) > 0
	arePaths := strings.Contains(was.text, "/") && strings.Contains(is.text, "/")
	return is.tool.Replaces(was.tool) || hasSubject && (arePaths || was.amount.differsFrom(is.amount))
}

// termsLacking returns the terms that others lacks, apart from those that only tie a subject to its value.
func termsLacking(terms, others []word) []word {
	return slices.DeleteFunc(slices.Clone(terms), func(w word) bool {
		return w.is(prepositions) || w.is(usage) || w.is(moveVerbs) || slices.ContainsFunc(others, w.isSame)
	})
}
