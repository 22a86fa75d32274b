package syntax

// stepsPerNode bounds the work of matching, which a pattern over two children of a very wide node could make quadratic.
const stepsPerNode = 400

// facts are what a query says of a tree's nodes.
type facts struct {
	all   []fact  // 0 is none
	first []int32 // by node
	last  []int32
}

type captured struct {
	*capture
	node node
}

// siblings are steps to fit, in order, to the nodes between from and end.
type siblings struct {
	steps     []*step
	from, end node
	pending   int // the place of the siblings to go on with afterwards, or -1
	fitted    bool
}

type matcher struct {
	*tree
	*facts
	pattern  *pattern
	captured []captured
	pending  []siblings
	budget   int
}

// match finds every way in which each pattern fits: from the outermost node in, and then in the query's order.
func (q query) match(t *tree, into *facts) {
	into.all = append(into.all[:0], fact{})
	into.first = append(into.first[:0], make([]int32, len(t.nodes))...)
	into.last = append(into.last[:0], make([]int32, len(t.nodes))...)
	m := matcher{tree: t, facts: into, budget: stepsPerNode * len(t.nodes)}
	for n := root; int(n) < len(t.nodes); n++ {
		if symbol := int(t.symbol(n)); symbol < len(q) {
			for _, m.pattern = range q[symbol] {
				if m.mayFit(m.pattern.step, n) {
					m.fit(m.pattern.step, n, -1)
				}
			}
		}
	}
	t.partial = t.partial || m.budget < 0
}

// fit records each way in which s fits n and all that is pending fits too, and reports whether s did.
func (m *matcher) fit(s *step, n node, pending int) (fits bool) {
	for _, field := range s.without {
		for child := n + 1; child < m.after(n); child = m.after(child) {
			if m.field(child) == field {
				return false
			}
		}
	}
	before := len(m.captured)
	for i := range s.captures {
		m.captured = append(m.captured, captured{&s.captures[i], n})
	}
	if s.choices == nil {
		fits = m.fitChildren(siblings{s.children, n + 1, m.after(n), pending, false})
	}
	for _, choice := range s.choices {
		if fits = m.mayFit(choice, n) && m.fit(choice, n, pending); fits {
			break
		}
	}
	m.captured = m.captured[:before]
	return fits
}

func (m *matcher) mayFit(s *step, n node) bool {
	return (s.field == 0 || s.field == m.field(n)) && (s.symbol == 0 || s.symbol == m.symbol(n)) && (!s.named || m.named(n))
}

func (m *matcher) fitChildren(want siblings) (fits bool) {
	if len(want.steps) == 0 {
		if want.pending < 0 {
			m.record()
		} else if m.fitChildren(m.pending[want.pending]) {
			m.pending[want.pending].fitted = true
		}
		return true
	}
	s, rest := want.steps[0], len(m.pending)
	m.pending = append(m.pending, siblings{want.steps[1:], want.from, want.end, want.pending, false})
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
	fits, m.pending = m.pending[rest].fitted, m.pending[:rest]
	want.steps = want.steps[1:]
	return fits || s.optional && m.fitChildren(want)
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
		if c.role == noRole {
			continue
		}
		f.role, f.kind = c.role, c.kind
		added := int32(len(m.all))
		m.all = append(m.all, f)
		if previous := m.last[c.node]; previous != 0 {
			m.all[previous].next = added
		} else {
			m.first[c.node] = added
		}
		m.last[c.node] = added
	}
}

// of yields the facts about n.
func (fs *facts) of(n node) func(func(*fact) bool) {
	return func(yield func(*fact) bool) {
		for i := fs.first[n]; i != 0 && yield(&fs.all[i]); {
			i = fs.all[i].next
		}
	}
}

// find returns the first fact that gives n the role, or nil.
func (fs *facts) find(n node, r role) *fact {
	for f := range fs.of(n) {
		if f.role == r {
			return f
		}
	}
	return nil
}
