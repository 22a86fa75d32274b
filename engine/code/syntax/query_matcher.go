package syntax

// stepsPerNode bounds the work of matching, which a pattern over two children of a very wide node could make quadratic.
const stepsPerNode = 400

type captured struct {
	*capture
	node node
}

// siblings are steps to fit, in order, to the nodes between from and end.
type siblings struct {
	steps     []*step
	from, end node
	pending   int  // the place in matcher.pending of the siblings to go on with afterwards, or nothingPending
	fitted    bool // they have fitted in at least one way
}

const nothingPending = -1

// matcher fits patterns to a tree by backtracking.
type matcher struct {
	*tree
	*facts
	pattern  *pattern
	captured []captured // by the steps that fit so far
	pending  []siblings // a stack of what remains of the outer steps
	budget   int
}

// match finds every way in which each pattern fits: from the outermost node in, and then in the query's order.
func (q query) match(t *tree, into *facts) {
	into.reset(len(t.nodes))
	m := matcher{tree: t, facts: into, budget: stepsPerNode * len(t.nodes)}
	for n := root; int(n) < len(t.nodes); n++ {
		symbol := int(t.symbol(n))
		if symbol >= len(q) { // an error node
			continue
		}
		for _, p := range q[symbol] {
			if m.mayFit(p.step, n) {
				m.pattern = p
				m.fit(p.step, n, nothingPending)
			}
		}
	}
	if m.budget < 0 {
		t.partial = true
	}
}

// fit records each way in which s fits n and all that is pending fits too, and reports whether s did.
func (m *matcher) fit(s *step, n node, pending int) (fits bool) {
	for _, field := range s.without {
		if m.hasField(n, field) {
			return false
		}
	}

	before := len(m.captured)
	for i := range s.captures {
		m.captured = append(m.captured, captured{&s.captures[i], n})
	}
	if s.choices == nil {
		fits = m.fitChildren(siblings{steps: s.children, from: n + 1, end: m.after(n), pending: pending})
	}
	for _, choice := range s.choices {
		fits = m.mayFit(choice, n) && m.fit(choice, n, pending)
		if fits {
			break
		}
	}
	m.captured = m.captured[:before]
	return fits
}

// mayFit compares a step with a node alone, without their children.
func (m *matcher) mayFit(s *step, n node) bool {
	return (s.field == 0 || s.field == m.field(n)) && (s.symbol == 0 || s.symbol == m.symbol(n)) && (!s.named || m.named(n))
}

// fitChildren tries the first step on each node in turn, with the other steps pending, and reports whether all of them fit.
func (m *matcher) fitChildren(want siblings) bool {
	if len(want.steps) == 0 {
		if want.pending == nothingPending {
			m.record()
		} else if m.fitChildren(m.pending[want.pending]) {
			m.pending[want.pending].fitted = true
		}
		return true
	}

	s := want.steps[0]
	want.steps = want.steps[1:]
	want.fitted = false
	rest := len(m.pending)
	m.pending = append(m.pending, want)
	for n := want.from; n < want.end && m.budget >= 0; n = m.after(n) {
		m.budget--
		if m.mayFit(s, n) && (!s.last || !m.namedBetween(m.after(n), want.end)) {
			m.pending[rest].from = m.after(n)
			m.fit(s, n, rest)
		}
		if s.touching || s.adjacent && m.named(n) {
			break
		}
	}
	fits := m.pending[rest].fitted
	m.pending = m.pending[:rest]

	if !fits && s.optional {
		return m.fitChildren(want)
	}
	return fits
}

func (m *matcher) namedBetween(from, end node) bool {
	for from < end && !m.named(from) {
		from = m.after(from)
	}
	return from < end
}

// record adds a fact for each role in the match, if its predicates hold.
func (m *matcher) record() {
	for _, test := range m.pattern.tests {
		for _, c := range m.captured {
			if c.name == test.capture && !test.holds(m.text(c.node)) {
				return
			}
		}
	}

	var f fact
	for _, c := range m.captured {
		f.parts[c.part] = c.node
		f.marks |= c.mark
	}
	for _, c := range m.captured {
		if c.role != noRole {
			f.role = c.role
			f.kind = c.kind
			m.add(c.node, f)
		}
	}
}
