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

type matcher struct {
	*tree
	*facts
	pattern  *pattern
	captured []captured
	budget   int
}

// match finds every way in which each pattern fits: from the outermost node in, and then in the query's order.
func (q query) match(t *tree, into *facts) {
	into.all = append(into.all[:0], fact{})
	into.first = append(into.first[:0], make([]int32, len(t.nodes))...)
	into.last = append(into.last[:0], make([]int32, len(t.nodes))...)
	m := matcher{tree: t, facts: into, budget: stepsPerNode * len(t.nodes)}
	record := m.record
	for n := root; int(n) < len(t.nodes); n++ {
		if symbol := int(t.symbol(n)); symbol < len(q) {
			for _, m.pattern = range q[symbol] {
				m.fit(m.pattern.step, n, record)
			}
		}
	}
	t.partial = t.partial || m.budget < 0
}

// fit calls then for each way in which s fits n, and reports whether there was one.
func (m *matcher) fit(s *step, n node, then func()) (fits bool) {
	if s.symbol != 0 && s.symbol != m.symbol(n) || s.field != 0 && s.field != m.field(n) || s.named && !m.named(n) {
		return false
	}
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
		fits = m.fitChildren(s.children, n+1, m.after(n), then)
	}
	for _, choice := range s.choices {
		if fits = m.fit(choice, n, then); fits {
			break
		}
	}
	m.captured = m.captured[:before]
	return fits
}

// fitChildren fits steps, in order, to the siblings between from and end.
func (m *matcher) fitChildren(steps []*step, from, end node, then func()) (fits bool) {
	if len(steps) == 0 {
		then()
		return true
	}
	s := steps[0]
	for n := from; n < end; n = m.after(n) {
		if m.budget--; m.budget < 0 {
			return false
		}
		if !s.last || !m.namedBetween(m.after(n), end) {
			m.fit(s, n, func() { fits = m.fitChildren(steps[1:], m.after(n), end, then) || fits })
		}
		if s.touching || s.adjacent && m.named(n) {
			break
		}
	}
	return fits || s.optional && m.fitChildren(steps[1:], from, end, then)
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
