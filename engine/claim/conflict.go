package claim

import "slices"

// conflicts looks for two clauses that cannot both hold. A later clause leans on the first for its subject,
// so it counts only if the first ones agree, or if it has much in common with the other statement's first.
func conflicts(older, newer Statement, cosine float32) bool {
	if older.isTalk() || newer.isTalk() || older.digresses(newer) && newer.digresses(older) {
		return false
	}
	opening := compare(older.clauses[0], newer.clauses[0], cosine)
	agree := opening.shared > 0 && len(opening.lost)+len(opening.gained) == 0
	for i, a := range older.clauses {
		for j, b := range newer.clauses {
			if !agree && (i > 0 && j > 0 || max(i, j) >= fewClauses) {
				continue
			}
			c := opening
			if i+j > 0 {
				c = compare(a, b, cosine)
			}
			onTopic := i+j == 0 || c.shared > 1 || agree && c.shared > 0 || slices.ContainsFunc(a.terms, b.retires)
			if onTopic && c.conflicts() && !older.repeats(b) && !newer.repeats(a) {
				return true
			}
		}
	}
	return false
}

// fewClauses is as many as a statement has when it makes one point.
const fewClauses = 3

// digresses reports whether s makes several points that other does not. Two such statements are two stories, not two versions.
func (s Statement) digresses(other Statement) bool {
	return len(s.clauses) > fewClauses && len(slices.DeleteFunc(slices.Clone(s.clauses), other.repeats)) > fewClauses
}

// isTalk reports whether s is a turn in a conversation. What someone prefers is a claim all the same.
func (s Statement) isTalk() bool {
	return slices.ContainsFunc(s.clauses, func(c clause) bool { return c.question || c.has(personal) && !c.says("prefer") })
}

// retires reports whether the clause gives up or denies t, a name.
func (c clause) retires(t term) bool {
	return t.isNamed() && (find(c.rejected, t.key) >= 0 || c.negated && c.has(change) && find(c.terms, t.key) >= 0)
}

// repeats reports whether s itself says c.
func (s Statement) repeats(c clause) bool {
	return slices.ContainsFunc(s.clauses, func(own clause) bool { return sameClause(own, c) })
}

// maxDifference is how many terms two clauses about one thing may differ in.
const maxDifference = 12

func (c comparison) conflicts() bool {
	a, b := c.older, c.newer
	sweeping := b.has(change) && len(b.scopes) == 0 && slices.ContainsFunc(a.terms, b.retires)
	if len(c.lost)+len(c.gained) > maxDifference || a.reports() || b.reports() || !sameKeys(a.scopes, b.scopes) && !sweeping {
		return false
	}
	if a.negated != b.negated {
		return c.denies()
	}
	return c.reverses() || !a.negated && (c.rejects() || c.revalues())
}

// denies reports whether the negated clause rules out the other. A broad denial rules out
// a narrow claim, but a narrow denial is only an exception to a broad one.
func (c comparison) denies() bool {
	denial, claim, narrower, broader := c.newer, c.older, c.gained, c.lost
	if c.older.negated {
		denial, claim, narrower, broader = claim, denial, broader, narrower
	}
	narrower = keep(narrower, func(t term) bool { return !t.has(noun) && t.key != "allow" })
	if c.shared == 0 || c.reverses() || !exceeds(denial.terms, claim.rejected) {
		return false
	}
	if c.newer.negated && c.newer.has(change) && slices.ContainsFunc(claim.terms, denial.retires) &&
		!slices.ContainsFunc(narrower, func(t term) bool { return t.key != "need" && t.key != "support" }) {
		return true
	}
	if len(narrower) == 0 {
		sameVerb := !slices.ContainsFunc(without(denial.terms, claim.terms), func(t term) bool { return t.has(light) && t.has(verb) })
		if slices.ContainsFunc(broader, narrows) {
			return false
		}
		return c.newer.has(change) || len(broader) == 0 || sameVerb && len(broader) <= c.shared || c.shared > 1 && c.closeInMeaning()
	}
	if slices.ContainsFunc(narrower, func(t term) bool { return t.kind != plain }) {
		return false
	}
	return (c.newer.has(change) || len(broader) > 0 && c.closeInMeaning() && len(narrower) < c.shared) && c.sameTopic(c.lost, c.gained)
}

// reverses reports whether the same things stand in the opposite order.
func (c comparison) reverses() bool {
	forward, back := c.turned()
	return slices.ContainsFunc(forward, isParty) && slices.ContainsFunc(back, isParty) && c.sameTopic(c.lost, c.gained)
}

// rejects reports whether one clause gives up the very thing that the other asserts.
func (c comparison) rejects() bool {
	gives := func(giver, holder clause) bool {
		given := without(giver.rejected, giver.terms)
		if values := keep(given, func(t term) bool { return t.kind != plain }); len(values) > 0 {
			given = values
		}
		frame := keep(giver.terms, func(t term) bool { return t.kind == plain && weighty(t) })
		strange := without(frame, holder.terms)
		if len(given) == 0 || exceeds(given, holder.terms) || !slices.ContainsFunc(without(giver.terms, holder.terms), weighty) {
			return false
		}
		if len(strange) == 0 || c.closeInMeaning() {
			return true
		}
		return len(strange) < len(frame) && !c.contrasts(keep(c.lost, isPlain), keep(c.gained, isPlain))
	}
	return gives(c.newer, c.older) || !c.older.has(change) && gives(c.older, c.newer)
}

func isPlain(t term) bool { return t.kind == plain }
