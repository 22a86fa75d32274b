package claim

import (
	"slices"

	"mesh/engine/embed"
)

func find(terms []term, key string) int {
	for i := range terms { // by index, since a term is too large to copy for each look
		if terms[i].key == key {
			return i
		}
	}
	return -1
}

// without returns the terms of a that b lacks.
func without(a, b []term) []term {
	return keep(a, func(t term) bool { return find(b, t.key) < 0 })
}

// exceeds reports whether a has a term that b lacks.
func exceeds(a, b []term) bool {
	for i := range a {
		if find(b, a[i].key) < 0 {
			return true
		}
	}
	return false
}

func sameKeys(a, b []term) bool { return !exceeds(a, b) && !exceeds(b, a) }

func weighty(t term) bool { return !t.has(light) }

// comparison sets two clauses side by side.
type comparison struct {
	older, newer clause
	lost, gained []term // weighty terms that only the older has, and only the newer
	shared       int    // weighty terms in both
	cosine       float32
}

func compare(older, newer clause, cosine float32) comparison {
	lost := without(older.weighty, newer.terms)
	return comparison{
		older:  older,
		newer:  newer,
		lost:   lost,
		gained: without(newer.weighty, older.terms),
		shared: len(older.weighty) - len(lost),
		cosine: cosine,
	}
}

// beside names what is next to t, before it (-1) or after it (1), and says whether nothing stands between them.
// All values get one name, and so do both ends of the clause.
func (c clause) beside(t term, step int) (key string, joined bool) {
	i := find(c.terms, t.key)
	neighbour := at(c.terms, i+step)
	if neighbour.kind == number || neighbour.kind == option || neighbour.kind == tool {
		neighbour.key = "0"
	}
	return neighbour.key, neighbour.kind != mark && c.terms[max(i, i+step)].joined
}

// contrasts reports whether one of lost and one of gained fill the same place, as in "read timeout" and "write timeout".
func (c comparison) contrasts(lost, gained []term) bool {
	for _, a := range lost {
		for _, b := range gained {
			if a.has(light) && b.has(light) {
				continue
			}
			if a.subject && b.subject && !c.sharesSubject() || a.link != "" && a.link == b.link || a.has(attribute) && b.has(attribute) {
				return true
			}
			matches := 0
			for _, step := range [...]int{-1, 1} {
				x, xJoined := c.older.beside(a, step)
				if y, yJoined := c.newer.beside(b, step); x == y {
					matches++
					if matches == 2 || xJoined && yJoined && a.has(verb) == b.has(verb) {
						return true
					}
				}
			}
		}
	}
	return false
}

func (c comparison) sharesSubject() bool {
	return slices.ContainsFunc(c.older.terms, func(t term) bool { return t.subject && find(c.newer.terms, t.key) >= 0 })
}

// closeInTopic and closeInMeaning say what the model makes of the two texts. Without a model, both are false.
func (c comparison) closeInTopic() bool { return c.cosine >= embed.Calibrated().Related }

func (c comparison) closeInMeaning() bool { return c.cosine >= embed.Calibrated().Paraphrase }

// sameTopic reports whether the clauses speak of one thing, given the terms that are left once their values are set aside.
func (c comparison) sameTopic(lost, gained []term) bool {
	left := len(lost) + len(gained)
	changed := c.newer.has(change)
	switch {
	case left == 0:
		return true
	case c.contrasts(append(c.older.telling(c.newer), lost...), append(c.newer.telling(c.older), gained...)):
		return false
	case slices.ContainsFunc(slices.Concat(lost, gained), narrows):
		return false
	case !changed && (c.older.specialises(c.newer) || c.newer.specialises(c.older)):
		return false
	case len(lost) == 0 || len(gained) == 0:
		return c.shared >= left || changed && (c.shared > 0 || len(gained) == 0) || c.shared > 0 && c.closeInTopic()
	case c.closeInMeaning() || changed && c.closeInTopic():
		return c.shared > 0 && left <= 2*c.shared+1
	}
	return c.shared >= left && (c.cosine == 0 || c.closeInTopic())
}

// telling returns the light terms that other lacks and that may still mark a contrast: "stored in UTC", "shown in local time".
func (c clause) telling(other clause) []term {
	return keep(without(c.terms, other.terms), func(t term) bool { return t.has(light) && (t.has(sole) || !t.has(verb|noun)) })
}

// specialises reports whether c's subject is other's and more: "session recordings" and "sessions".
func (c clause) specialises(other clause) bool {
	subject := func(t term) bool { return t.subject && t.kind != number && weighty(t) && !t.has(noun) }
	own, theirs := keep(c.terms, subject), keep(other.terms, subject)
	return len(theirs) > 0 && !exceeds(theirs, own) &&
		slices.ContainsFunc(without(own, other.terms), func(t term) bool { return !t.has(attribute) })
}

// narrows reports whether a term confines its clause to a case that a clause without it may not cover.
func narrows(t term) bool {
	return t.has(condition) || t.subject && (t.kind == literal || t.kind == tool) && t.link != ""
}

// turned returns the shared terms that went from the first side of a relation to the second, and those that went back.
func (c comparison) turned() (forward, back []term) {
	for _, a := range c.older.terms {
		uses := keep(slices.Concat(c.older.terms, c.newer.terms), func(t term) bool { return t.key == a.key })
		if a.has(light) && a.has(verb) || len(uses) != 2 || find(c.newer.terms, a.key) < 0 || a.side*uses[1].side >= 0 {
			continue
		}
		if a.side < 0 {
			forward = append(forward, a)
		} else {
			back = append(back, a)
		}
	}
	return forward, back
}

// isParty tells the things that a relation is between from the circumstances, which may stand on either side.
func isParty(t term) bool {
	return t.link == "" || t.link == "from" || t.link == "to" || t.link == "by"
}
