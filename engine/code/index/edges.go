package index

import (
	"cmp"
	"iter"
	"slices"

	"mesh/engine/code/outline"
	"mesh/engine/code/resolve"
)

// Edge leads from a symbol to one that it depends on.
type Edge struct {
	From, To   Symbol
	Line       int32 // in From's file
	Kind       outline.RefKind
	Confidence uint8 // in percent
	Ambiguous  bool  // To is only one of those that it may mean

	link int32 // its place in the links of From's file, from 1, or 0 if it is not stored
}

// Lines lists the edge's line and, of a call, those of the caller's other calls. They are in no order.
func (e Edge) Lines() []int32 {
	lines := []int32{e.Line}
	repeats := e.From.File.repeats
	at, _ := slices.BinarySearchFunc(repeats, e.link, func(r repeat, link int32) int { return cmp.Compare(r.link, link) })
	for ; at < len(repeats) && repeats[at].link == e.link; at++ {
		lines = append(lines, repeats[at].line)
	}
	return lines
}

// repeat is one more line of a link, which is counted from 1.
type repeat struct{ link, line int32 }

// link is an edge as its file keeps it. It outlasts changes to the file that it leads to.
type link struct {
	file       int32  // an id, or anyFile
	key        uint32 // the target's key, or with anyFile the hash of its name
	line       int32
	from       uint16
	likely     uint16 // the target's place when it was linked
	kind       outline.RefKind
	confidence uint8
	ambiguous  bool
}

// anyFile is the file of a link that may mean any of the many symbols with some name.
const anyFile = 0

// setEdges gives a file the edges that were resolved for it, in a program of some files.
func (f *File) setEdges(edges []resolve.Edge, files []*File) {
	f.links = make([]link, len(edges))
	f.repeats = nil
	for i, e := range edges {
		f.links[i] = linkOf(e, files)
		for _, line := range e.Repeats {
			f.repeats = append(f.repeats, repeat{link: int32(i + 1), line: line})
		}
	}
}

func linkOf(e resolve.Edge, files []*File) link {
	l := link{line: e.Line, from: uint16(e.From), kind: e.Kind, confidence: e.Confidence, ambiguous: e.Ambiguous}
	if e.File < 0 {
		l.file = anyFile
		l.key = nameHash(e.Name)
		return l
	}
	target := files[e.File]
	l.file = target.id
	l.key = target.labels[e.To].key
	l.likely = uint16(e.To)
	return l
}

// edge is one of the file's links, with the symbol that it leads to.
func (f *File) edge(link int, to Symbol) Edge {
	l := &f.links[link]
	return Edge{
		From: Symbol{f, int32(l.from)}, To: to, Line: l.line, Kind: l.kind, Confidence: l.confidence, Ambiguous: l.ambiguous, link: int32(link + 1),
	}
}

func (g *Graph) target(l *link) (Symbol, bool) { return g.byID[l.file].find(l.key, int32(l.likely)) }

// Edges gives those that lead from some files to a known symbol.
func (g *Graph) Edges(files ...*File) iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		for _, f := range files {
			for i := range f.links {
				l := &f.links[i]
				to, found := g.target(l)
				if found && !yield(f.edge(i, to)) {
					return
				}
			}
		}
	}
}

// AmbiguousCalls lists the names that a symbol calls and that too many symbols have to say which is meant.
func (g *Graph) AmbiguousCalls(s Symbol) (names []string) {
	for _, l := range s.File.links {
		if l.file == anyFile && int32(l.from) == s.N && l.kind == outline.Calls {
			if named := g.withNameHash(l.key); len(named) > 0 {
				names = append(names, named[0].Def().Name)
			}
		}
	}
	return names
}

// users lists, by their places in Files, the files that link to each file, and to each name that may mean many symbols.
type users struct {
	ofFile [][]int32
	ofName map[uint32][]int32
}

func (g *Graph) findUsers() users {
	u := users{ofFile: make([][]int32, len(g.byID)), ofName: map[uint32][]int32{}}
	add := func(list []int32, user int) []int32 {
		if len(list) > 0 && int(list[len(list)-1]) == user {
			return list
		}
		return append(list, int32(user))
	}
	for at, f := range g.Files {
		for i := range f.links {
			if l := &f.links[i]; l.file == anyFile {
				u.ofName[l.key] = add(u.ofName[l.key], at)
			} else {
				u.ofFile[l.file] = add(u.ofFile[l.file], at)
			}
		}
	}
	return u
}

// Into lists the edges that lead, or may lead, to any of some symbols.
func (g *Graph) Into(targets []Symbol) []Edge {
	users := g.users()
	isUser := make([]bool, len(g.Files)) // by place in Files
	markUsers := func(places []int32) {
		for _, at := range places {
			isUser[at] = true
		}
	}

	hasTarget := make([]bool, len(g.byID)) // by file id
	isTarget := make([]bool, g.size)       // by symbol number
	byName := map[uint32]Symbol{}
	for _, s := range targets {
		isTarget[g.Number(s)] = true
		if !hasTarget[s.File.id] {
			hasTarget[s.File.id] = true
			markUsers(users.ofFile[s.File.id])
		}
		if name := s.File.labels[s.N].name; users.ofName[name] != nil {
			byName[name] = s
			markUsers(users.ofName[name])
		}
	}

	var edges []Edge
	for at, f := range g.Files {
		if !isUser[at] {
			continue
		}
		for i := range f.links {
			l := &f.links[i]
			switch {
			case hasTarget[l.file]:
				if to, found := g.target(l); found && isTarget[g.Number(to)] {
					edges = append(edges, f.edge(i, to))
				}
			case l.file == anyFile:
				if to, found := byName[l.key]; found && resolve.Related(to.File.Language, f.Language) {
					edges = append(edges, f.edge(i, to))
				}
			}
		}
	}
	return edges
}
