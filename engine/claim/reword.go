package claim

import "slices"

func rewords(older, newer Statement) bool {
	return slices.EqualFunc(older.clauses, newer.clauses, sameClause)
}

// sameClause reports whether two clauses have the same terms in the same roles.
func sameClause(a, b clause) bool {
	if exceeds(a.weighty, b.terms) || exceeds(b.weighty, a.terms) || !sameMood(a, b) || repurposes(a, b) || repurposes(b, a) {
		return false
	}
	otherVerb := exceeds(a.terms, b.terms) && exceeds(b.terms, a.terms)
	if otherVerb || !sameKeys(a.rejected, b.rejected) || !sameKeys(a.scopes, b.scopes) {
		return false
	}
	if forward, back := compare(a, b, 0).turned(); a.has(pivot) || len(forward)+len(back) > 0 {
		return !slices.ContainsFunc(slices.Concat(forward, back), isParty)
	}
	otherRoles := swaps(a.terms, b.terms) || demotes(a, b) && demotes(b, a) || turnsPassive(a, b) || turnsPassive(b, a)
	return !otherRoles
}

func sameMood(a, b clause) bool {
	isAndOught := a.has(fact) != b.has(fact) && a.has(duty) != b.has(duty)
	return a.negated == b.negated && a.question == b.question && a.reports() == b.reports() && a.has(removing) == b.has(removing) && !isAndOught
}

// repurposes reports whether a's "for X" is b's "in X" or the like. The other prepositions often stand in for each other.
func repurposes(a, b clause) bool {
	return slices.ContainsFunc(a.terms, func(t term) bool {
		there := at(b.terms, find(b.terms, t.key))
		return t.link == "for" && (there.link == "in" || there.link == "with" || there.link == "by")
	})
}

// swaps reports whether two terms have changed places.
func swaps(a, b []term) bool {
	for i := range min(len(a), len(b)) {
		j := find(a, b[i].key)
		if j > i && j < len(b) && b[j].key == a[i].key && a[i].link == b[i].link && a[j].link == b[j].link {
			return true
		}
	}
	return false
}

// demotes reports whether something in a's subject is an object in b.
func demotes(a, b clause) bool {
	return slices.ContainsFunc(a.terms, func(t term) bool {
		there := at(b.terms, find(b.terms, t.key))
		return t.subject && there.kind != mark && !there.subject && there.link == ""
	})
}

// turnsPassive reports whether a's "A owns B" is b's "A is owned by B".
func turnsPassive(a, b clause) bool {
	agent := slices.IndexFunc(b.terms, func(t term) bool { return t.link == "by" })
	return agent > 0 && find(a.terms, b.terms[agent-1].key) < find(a.terms, b.terms[agent].key) && a.terms[find(a.terms, b.terms[agent].key)].link == ""
}
