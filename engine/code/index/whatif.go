package index

import (
	"cmp"
	"slices"

	"mesh/engine/code/outline"
	"mesh/engine/code/resolve"
	"mesh/engine/internal/store"
)

// place is where a definition is in a program.
type place struct{ file, def int32 }

// UsesOf finds the edges from this graph to some symbols of another repository's.
func (g *Graph) UsesOf(other *Graph, targets []Symbol) ([]Edge, error) {
	wanted := map[place]Symbol{}
	for _, s := range targets {
		at, _ := search(other.Files, s.File.Path)
		wanted[place{int32(at), s.N}] = s
	}
	return g.wouldReachBeside(outlinesOf(other.Files), wanted)
}

// Dangling finds the edges that would lead to some symbols, were they still in owner, which is this graph or another
// repository's. They come from files that Read made, each after the one around it if that is gone too.
func (g *Graph) Dangling(owner *Graph, removed []Symbol) ([]Edge, error) {
	switch {
	case len(removed) == 0:
		return nil, nil
	case owner == g:
		return g.wouldReach(g.restore(removed))
	}
	return g.wouldReachBeside(owner.restore(removed))
}

// wouldReachBeside is wouldReach for places in another repository's files.
func (g *Graph) wouldReachBeside(theirs []*outline.File, wanted map[place]Symbol) ([]Edge, error) {
	outlines, shifted := outlinesOf(g.Files), map[place]Symbol{}
	for _, f := range theirs {
		beside := *f
		beside.Path = "../other/" + f.Path
		outlines = append(outlines, &beside)
	}
	for at, s := range wanted {
		shifted[place{int32(len(g.Files)) + at.file, at.def}] = s
	}
	return g.wouldReach(outlines, shifted)
}

// restore gives the graph's files with some symbols put back, and where those are.
func (g *Graph) restore(removed []Symbol) ([]*outline.File, map[place]Symbol) {
	outlines, wanted := outlinesOf(g.Files), map[place]Symbol{}
	restored := map[Symbol]place{}
	for _, s := range removed {
		file, copied := restored[Symbol{s.File, 0}]
		if !copied {
			mended := *s.File.Outline()
			mended.Defs = mended.Defs[:1]
			at, exists := search(g.Files, s.File.Path)
			if exists {
				mended = *outlines[at]
			} else {
				at, outlines = len(outlines), append(outlines, nil)
			}
			mended.Defs, outlines[at], file = slices.Clip(mended.Defs), &mended, place{int32(at), 0}
			restored[Symbol{s.File, 0}] = file
		}
		if s.N > 0 {
			def, into := *s.Def(), outlines[file.file]
			parent, isRestored := restored[s.Parent()]
			if def.Parent = parent.def; !isRestored {
				kept, _ := g.File(s.File.Path).Counterpart(s.Parent())
				def.Parent = max(0, kept.N)
			}
			restored[s], into.Defs = place{file.file, int32(len(into.Defs))}, append(into.Defs, def)
		}
		wanted[restored[s]] = s
	}
	return outlines, wanted
}

// wouldReach resolves, in a program that begins with this graph's files, those that may mention one of the wanted symbols.
func (g *Graph) wouldReach(outlines []*outline.File, wanted map[place]Symbol) (edges []Edge, err error) {
	const fewNames = 50 // past this, it is quicker to resolve everything than to search for each
	if len(wanted) == 0 {
		return nil, nil
	}
	var mentions []string
	nameless := false // a file and a default export are imported under any name
	for _, s := range wanted {
		mentions, nameless = append(mentions, s.Def().Name), nameless || s.N == 0 || s.Def().Flags&outline.Default != 0
	}
	program := resolve.NewProgram(outlines)
	err = store.Each(g.db, func(row store.Row) error {
		var id int
		var sum int64
		var refs []byte
		if err := row.Scan(&id, &sum, store.Bytes(&refs)); err != nil || id >= len(g.byID) || g.byID[id] == nil || g.byID[id].sum != sum {
			return cmp.Or(err, errOvertaken)
		}
		at, _ := search(g.Files, g.byID[id].Path)
		found, _ := program.Resolve(int32(at), decode(refs, refsLayout))
		for _, e := range found {
			if to, ok := wanted[place{e.File, e.To}]; ok && int(e.From) < len(g.Files[at].labels) {
				edges = append(edges, Edge{Symbol{g.Files[at], e.From}, to, e.Line, e.Kind, e.Confidence, e.Ambiguous})
			}
		}
		return nil
	}, `SELECT id, sum, data FROM refs JOIN files ON id = file WHERE ? OR EXISTS
		(SELECT 1 FROM json_each(?) WHERE instr(data, CAST(value AS BLOB)) OR instr(outline, CAST(value AS BLOB))) ORDER BY path`,
		nameless || len(mentions) > fewNames, store.List(mentions))
	return edges, err
}
