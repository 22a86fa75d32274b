package claim

import (
	"slices"
	"strings"

	"mesh/engine/lazy"
)

// revalues is the rule for two sentences that differ in one word, where that is the value of something that has only one.
func revalues(a, b outline) bool {
	if len(a.terms) != len(b.terms) || !a.statesHowThingsAre() || !b.statesHowThingsAre() {
		return false
	}
	var differing []int
	for i := range a.terms {
		if !a.terms[i].isSame(b.terms[i]) {
			differing = append(differing, i)
		}
	}
	if len(differing) != 1 || differing[0] == 0 { // the first term is the subject
		return false
	}

	i := differing[0]
	was, is := a.terms[i], b.terms[i]
	switch {
	case a.isRequiredVersion(i) && b.isRequiredVersion(i):
		return !refines(was.text, is.text) && !refines(is.text, was.text)
	case was.isAmount() || is.isAmount():
		return was.amount.differsFrom(is.amount) && a.isQuantity(i) && b.isQuantity(i)
	case clock().MatchString(was.text) && clock().MatchString(is.text):
		return strings.TrimPrefix(was.text, "0") != strings.TrimPrefix(is.text, "0")
	}
	return a.isNamedValue(i) && b.isNamedValue(i)
}

var (
	clock   = lazy.Regexp(`^\d\d?:\d\d$`)
	version = lazy.Regexp(`^v?\d+(\.\d+)*$`)
)

// refines reports whether a version is another or a release of it, as 22.1 is of v22.
func refines(exact, rough string) bool {
	return strings.HasPrefix(strings.TrimPrefix(exact, "v")+".", strings.TrimPrefix(rough, "v")+".")
}

// statesHowThingsAre is false for what happened once, and for what is only one of the possibilities.
func (o outline) statesHowThingsAre() bool {
	if hasAny(o.sentence, pastTense) || hasAny(o.sentence, possibilities) || hasAny(o.sentence, conditions) {
		return false
	}
	hasPastForm := slices.ContainsFunc(o.terms, func(w word) bool {
		return strings.HasSuffix(w.text, "ed") && !strings.HasSuffix(w.text, "eed")
	})
	return !hasPastForm || hasAny(o.sentence, presentBe)
}

// isAssigned reports whether a term follows "is", "is now", "=" or a colon.
func (o outline) isAssigned(term int) bool {
	previous := o.around(term, -1)
	if previous.text == "to" && o.around(term, -2).text == "set" {
		return true
	}
	if previous.is(changeAdverbs) {
		previous = o.around(term, -2)
	}
	return previous.is(presentBe) || previous.text == "=" || previous.stop == ':'
}

// isQuantity tells a number that says how much from one that says which, as in "worker 3" or "Python 3.12".
func (o outline) isQuantity(term int) bool {
	previous, next := o.around(term, -1), o.around(term, 1)
	switch {
	case o.terms[term].amount.unit != plainNumber, o.isAssigned(term):
		return true
	case previous.text == "port":
		return o.around(term, -2).is(" on use uses ")
	}
	isVerb := !previous.isName() && (strings.HasSuffix(previous.text, "s") || strings.HasSuffix(previous.text, "ed"))
	followsVerb := isVerb || previous.is(requirements) || previous.is(usage) || previous.is(prepositions)
	countsThings := !next.isName() && (strings.HasSuffix(next.text, "s") || o.terms[term].amount.value == 1 && next.text != "")
	return followsVerb && countsThings
}

// isRequiredVersion reports whether a term is the 22 of "requires Node 22". One can support many versions, but require only one.
func (o outline) isRequiredVersion(term int) bool {
	isRequired := o.around(term, -1).isName() && o.around(term, -2).is(requirements)
	return version().MatchString(o.terms[term].text) && (isRequired || o.around(term, -2).text == "pinned")
}

// isNamedValue reports whether a term ends a sentence like "The region is eu-west-1". An ordinary word there may
// be one quality among many, as in "The feed is slow", unless it is a default.
func (o outline) isNamedValue(term int) bool {
	if term != len(o.terms)-1 || !o.isAssigned(term) || o.around(term, -1).stop == ':' {
		return false
	}
	return o.terms[term].isName() || hasAny(o.terms, " default ")
}
