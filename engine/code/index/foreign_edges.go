package index

// This file finds the edges that the index does not store: those to another repository's symbols, and those
// to symbols that were removed. It resolves the stored refs again, in a program to which those symbols are added.

import (
	"maps"
	"slices"

	"mesh/engine/code/layout"
	"mesh/engine/code/outline"
	"mesh/engine/code/resolve"
	"mesh/engine/internal/store"
)

// place is where a definition is in a program.
type place struct{ file, def int32 }

// Uses is the edges to some symbols, and the unresolved uses that may mean them.
type Uses struct {
	Edges []Edge
	Leads []Lead

	// Importers is those of the files with an edge or a lead that import from the other repository, if the symbols are another's.
	Importers map[*File]bool
}

// targetProgram is the outlines of some files, and the symbols in them to which edges are sought.
type targetProgram struct {
	outlines []*outline.File
	targets  map[place]Symbol
}

// UsesOf finds this graph's uses of some symbols of another repository's.
func (g *Graph) UsesOf(other *Graph, targets []Symbol) (Uses, error) {
	theirs := targetProgram{outlines: outlinesOf(other.Files), targets: map[place]Symbol{}}
	for _, s := range targets {
		at, _ := findPath(other.Files, s.File.Path)
		theirs.targets[place{int32(at), s.N}] = s
	}
	return g.usesOfTargets(g.beside(theirs))
}

// Dangling finds what would use some symbols, were they still in owner, which is this graph or another
// repository's. The symbols come from files that Read made, each after the one around it if that is gone too.
func (g *Graph) Dangling(owner *Graph, removed []Symbol) (Uses, error) {
	if len(removed) == 0 {
		return Uses{}, nil
	}
	restored := owner.restore(removed)
	if owner != g {
		restored = g.beside(restored)
	}
	return g.usesOfTargets(restored)
}

// beside returns a program of this graph's files and then another repository's, as if that were in the next folder.
func (g *Graph) beside(theirs targetProgram) targetProgram {
	both := targetProgram{outlines: outlinesOf(g.Files), targets: map[place]Symbol{}}
	for _, f := range theirs.outlines {
		moved := *f
		moved.Path = "../other/" + f.Path
		both.outlines = append(both.outlines, &moved)
	}
	for at, s := range theirs.targets {
		at.file += int32(len(g.Files))
		both.targets[at] = s
	}
	return both
}

// restore returns a program of this graph's files with some symbols put back as its targets.
func (g *Graph) restore(removed []Symbol) targetProgram {
	p := targetProgram{outlines: outlinesOf(g.Files), targets: map[place]Symbol{}}
	restored := map[Symbol]place{}
	for _, s := range removed {
		fileSymbol := Symbol{File: s.File}
		if _, copied := restored[fileSymbol]; !copied {
			restored[fileSymbol] = place{file: p.editableCopy(g, s.File)}
		}

		if s.N > 0 {
			def := *s.Def()
			if parent, found := restored[s.Parent()]; found {
				def.Parent = parent.def
			} else {
				kept, _ := g.File(s.File.Path).Counterpart(s.Parent())
				def.Parent = max(0, kept.N) // without its parent, it goes at the top
			}
			at := restored[fileSymbol].file
			file := p.outlines[at]
			restored[s] = place{at, int32(len(file.Defs))}
			file.Defs = append(file.Defs, def)
		}
		p.targets[restored[s]] = s
	}
	return p
}

// editableCopy gives the program its own copy of a file's present outline, which is empty if the file is gone. It returns its place.
func (p *targetProgram) editableCopy(g *Graph, old *File) int32 {
	at, exists := findPath(g.Files, old.Path)
	if exists {
		copied := *p.outlines[at]
		copied.Defs = slices.Clip(copied.Defs)
		p.outlines[at] = &copied
		return int32(at)
	}
	empty := *old.Outline()
	empty.Defs = slices.Clip(empty.Defs[:1])
	p.outlines = append(p.outlines, &empty)
	return int32(len(p.outlines) - 1)
}

// refsThatMention selects the refs of all files if its first argument is true, or else of those that hold one of some names.
const refsThatMention = `
	SELECT id, sum, data FROM refs JOIN files ON id = file
	WHERE ? OR EXISTS (SELECT 1 FROM json_each(?) WHERE instr(data, CAST(value AS BLOB)) OR instr(outline, CAST(value AS BLOB)))
	ORDER BY path`

// usesOfTargets resolves the files that may mention a target, in a program that begins with this graph's files.
func (g *Graph) usesOfTargets(p targetProgram) (Uses, error) {
	const fewNames = 50 // past this, it is quicker to resolve everything than to search for each
	if len(p.targets) == 0 {
		return Uses{}, nil
	}
	var names []string
	allFiles := len(p.targets) > fewNames
	for _, s := range p.targets {
		names = append(names, s.Def().Name)
		if s.N == 0 || s.Def().Flags&outline.Default != 0 { // a file and a default export are imported under any name
			allFiles = true
		}
	}

	program := resolve.NewProgram(p.outlines)
	byName := symbolsByName(slices.Collect(maps.Values(p.targets)))
	found := Uses{Importers: map[*File]bool{}}
	err := store.Each(g.db, func(row store.Row) error {
		var id int
		var sum int64
		var refs []byte
		if err := row.Scan(&id, &sum, store.Bytes(&refs)); err != nil {
			return err
		}
		if id >= len(g.byID) || g.byID[id] == nil || g.byID[id].sum != sum {
			return errOvertaken
		}

		at, _ := findPath(g.Files, g.byID[id].Path)
		f := g.Files[at]
		resolved := program.Resolve(int32(at), layout.Decode(refs, refsLayout))
		for _, u := range unresolvedNamesOf(resolved.Unresolved) {
			found.Leads = u.appendLead(found.Leads, f, byName[u.name])
		}
		for _, e := range resolved.Edges {
			if e.Kind == outline.Includes && !e.Ambiguous && int(e.File) >= len(g.Files) {
				found.Importers[f] = true
			}
			to, isTarget := p.targets[place{e.File, e.To}]
			if !isTarget || int(e.From) >= f.Size() { // a restored symbol is no user
				continue
			}
			found.Edges = append(found.Edges, Edge{
				From: Symbol{f, e.From}, To: to, Line: e.Line, Kind: e.Kind, Confidence: e.Confidence, Ambiguous: e.Ambiguous,
			})
		}
		return nil
	}, refsThatMention, allFiles, store.List(names))
	return found, err
}
