package index

import (
	"iter"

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
}

// link is an edge as its file keeps it. It outlasts changes to the file that it leads to.
type link struct {
	file       int32  // an id, or 0 if it may mean any of the many symbols with some name
	key        uint32 // the target's key, or else that name
	line       int32
	from       uint16
	likely     uint16 // the target's place when it was linked
	kind       outline.RefKind
	confidence uint8
	ambiguous  bool
}

func linkOf(e resolve.Edge, files []*File) link {
	l := link{line: e.Line, from: uint16(e.From), kind: e.Kind, confidence: e.Confidence, ambiguous: e.Ambiguous}
	if e.File < 0 {
		l.key = nameHash(e.Name)
	} else {
		l.file, l.key, l.likely = files[e.File].id, files[e.File].labels[e.To].key, uint16(e.To)
	}
	return l
}

func (l *link) edge(from *File, to Symbol) Edge {
	return Edge{Symbol{from, int32(l.from)}, to, l.line, l.kind, l.confidence, l.ambiguous}
}

func (g *Graph) target(l *link) (Symbol, bool) { return g.byID[l.file].find(l.key, int32(l.likely)) }

// Edges gives those that lead from some files to a known symbol.
func (g *Graph) Edges(files ...*File) iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		for _, f := range files {
			for i := range f.links {
				if to, found := g.target(&f.links[i]); found && !yield(f.links[i].edge(f, to)) {
					return
				}
			}
		}
	}
}

// AmbiguousCalls lists the names that a symbol calls and that too many symbols have to say which is meant.
func (g *Graph) AmbiguousCalls(s Symbol) (names []string) {
	for _, l := range s.File.links {
		if l.file == 0 && int32(l.from) == s.N && l.kind == outline.Calls {
			if named := g.labelled(l.key); len(named) > 0 {
				names = append(names, named[0].Def().Name)
			}
		}
	}
	return names
}

// users says which files have a link to each file, and to each name that was not placed, by their places in Files.
type users struct {
	ofFile [][]int32
	ofName map[uint32][]int32
}

func (g *Graph) findUsers() users {
	u := users{make([][]int32, len(g.byID)), map[uint32][]int32{}}
	add := func(list []int32, user int) []int32 {
		if len(list) > 0 && int(list[len(list)-1]) == user {
			return list
		}
		return append(list, int32(user))
	}
	for at, f := range g.Files {
		for i := range f.links {
			if l := &f.links[i]; l.file == 0 {
				u.ofName[l.key] = add(u.ofName[l.key], at)
			} else {
				u.ofFile[l.file] = add(u.ofFile[l.file], at)
			}
		}
	}
	return u
}

// Into lists the edges that lead, or may lead, to any of some symbols.
func (g *Graph) Into(targets []Symbol) (edges []Edge) {
	users, using := g.users(), make([]bool, len(g.Files))
	files, wanted, names := make([]bool, len(g.byID)), make([]bool, g.size), map[uint32]Symbol{}
	note := func(users []int32) {
		for _, at := range users {
			using[at] = true
		}
	}
	for _, s := range targets {
		if !files[s.File.id] {
			note(users.ofFile[s.File.id])
		}
		if name := s.File.labels[s.N].name; users.ofName[name] != nil {
			names[name] = s
			note(users.ofName[name])
		}
		files[s.File.id], wanted[g.Number(s)] = true, true
	}
	for at, f := range g.Files {
		for i := 0; using[at] && i < len(f.links); i++ {
			if l := &f.links[i]; files[l.file] {
				if to, found := g.target(l); found && wanted[g.Number(to)] {
					edges = append(edges, l.edge(f, to))
				}
			} else if l.file == 0 {
				if to, found := names[l.key]; found && resolve.Related(to.File.Language, f.Language) {
					edges = append(edges, l.edge(f, to))
				}
			}
		}
	}
	return edges
}
