package anchor

import (
	"slices"
	"strings"

	"mesh/engine/identifier"
)

// isCheckable reports whether Mesh can check all that the fact says: a value, a callee, a missing parameter, a place,
// or that something is there to be used. Then other changes to its pieces are no reason for doubt.
func (f *finder) isCheckable() bool {
	hasNoChoice := func(given *file) bool {
		return !slices.ContainsFunc(f.choices, func(c choice) bool { return c.file == given })
	}
	if len(f.choices) == 0 || f.restricts || f.denies && slices.ContainsFunc(f.files, hasNoChoice) {
		return false
	}
	var found []string // the values and names that the pieces bear out
	hasClaim := f.recommends
	for _, c := range f.choices {
		values, texts := valuesIn(c.piece, f.statement)
		found = append(found, texts...)
		hasClaim = hasClaim || len(values) > 0

		probes := f.probes(c.name)
		uses := usesIn(c.piece, probes)
		for _, p := range probes {
			use := uses[hashOf(p.text)]
			if p.term == "" && use != 0 || use&takes != 0 {
				found = append(found, p.text)
				hasClaim = hasClaim || p.term == ""
			}
		}
	}

	unchecked := f.unchecked(found)
	if f.deniesParameter() {
		return len(unchecked) <= 1
	}
	if slices.ContainsFunc(unchecked, func(w string) bool { return !slices.Contains(f.words, w) }) {
		return false // a name or a number
	}
	const fewWords = 2 // as in "X is 3 for now", which says no more than "X is 3"
	if hasClaim {
		return len(unchecked) <= fewWords
	}
	return f.isAboutPlace(unchecked) && slices.ContainsFunc(f.choices, func(c choice) bool { return f.cites(c.file.path) })
}

// unchecked lists the fact's words, names and numbers other than its subjects and those that were found.
func (f *finder) unchecked(found []string) []string {
	for _, c := range f.choices {
		found = append(found, c.name)
	}
	return f.besides(found)
}

// besides lists the fact's words, names and numbers other than some.
func (s *statement) besides(known []string) (rest []string) {
	isKnown := func(w string) bool {
		return slices.ContainsFunc(known, func(k string) bool {
			return k == w || k == identifier.Last(w) || k == stemOf(w) || stemOf(strings.ToLower(k)) == stemOf(w)
		})
	}
	all := slices.Clone(s.words)
	for _, n := range s.names {
		if n.certain {
			all = append(all, n.text)
		}
	}
	all = append(all, filter(s.values, isNumeric)...)
	return slices.DeleteFunc(all, isKnown)
}

// isAboutPlace reports whether a fact with some words left over says no more than where something is.
func (s *statement) isAboutPlace(unchecked []string) bool {
	return len(s.paths) > 0 && len(unchecked) <= 1
}

// deniesParameter reports a fact such as "fetch has no timeout argument".
func (s *statement) deniesParameter() bool {
	return s.denies && slices.ContainsFunc(s.spelled, func(w string) bool { return w == "argument" || w == "parameter" })
}
