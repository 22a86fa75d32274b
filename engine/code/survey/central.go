package survey

import (
	"cmp"
	"math"
	"slices"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// Central is a type or function that much of the code depends on.
type Central struct {
	Name   string       `json:"name"`
	Kind   outline.Kind `json:"kind"`
	At     string       `json:"at"`
	UsedBy int          `json:"used_by_files"`
}

// centrality is how widely a function, or a type with its members, is used.
type centrality struct {
	index.Symbol
	lines          int // with those of its members
	files, folders int // how many use it
	score          float64

	// The last user that was counted.
	lastFile   *index.File
	lastFolder string
}

func (c *centrality) describe(name string) Central {
	return Central{Name: name, Kind: c.Def().Kind, At: c.Place(), UsedBy: c.files}
}

// ranking lists the core's types and functions that other files use, the most central first.
// A score grows with the files and folders that use a symbol, and with its size.
// PageRank would do worse, since it flows on to the small helpers that everything ends up calling.
func (sc *scope) ranking() []*centrality {
	byNumber := sc.centralities()

	// With the users in order, each file and folder is counted once by comparing it with the last.
	users := slices.Clone(sc.users)
	slices.SortStableFunc(users, func(a, b *index.File) int { return cmp.Compare(folderOf(a), folderOf(b)) })

	var ranked []*centrality
	for _, f := range users {
		folder := folderOf(f)
		for e := range sc.Edges(f) {
			c := byNumber[sc.Number(e.To)]
			if c == nil || c.File == f || c.lastFile == f || e.Kind == outline.Includes || !isSure(e) {
				continue
			}
			if c.files == 0 {
				ranked = append(ranked, c)
			}
			c.countUser(f, folder)
		}
	}

	for _, c := range ranked {
		c.score = math.Sqrt(float64(c.files*c.folders)) * c.sizeWeight()
	}
	slices.SortFunc(ranked, func(a, b *centrality) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(sc.Number(a.Symbol), sc.Number(b.Symbol)))
	})
	return ranked
}

func (c *centrality) countUser(f *index.File, folder string) {
	if c.files == 0 || c.lastFolder != folder {
		c.folders++
	}
	c.files++
	c.lastFile = f
	c.lastFolder = folder
}

// sizeWeight grows with a symbol's lines, up to a point. An interface says much in few lines, so those count for more.
func (c *centrality) sizeWeight() float64 {
	const largeType, largeFunction, interfaceFactor = 400, 80, 8
	lines := c.lines
	kind := c.Def().Kind
	switch {
	case kind == outline.Interface:
		lines *= interfaceFactor
	case kind.IsCallable():
		lines = min(lines, largeFunction)
	}
	return math.Pow(float64(min(lines, largeType)), 0.75)
}

// centralities gives, by a symbol's number, the record of the outermost type or function that it is part of.
func (sc *scope) centralities() []*centrality {
	byNumber := make([]*centrality, sc.Size())
	for _, f := range sc.core {
		for _, s := range f.Symbols()[1:] {
			def := s.Def()
			outer := byNumber[sc.Number(s.Parent())]
			if outer != nil && def.Kind.IsType() && isRubyModule(outer.Symbol) { // the module is only a namespace
				outer.lines = max(1, outer.lines-lengthOf(s))
				outer = nil
			}
			if outer == nil && def.Owner == "" && (def.Kind.IsType() || def.Kind.IsCallable()) {
				outer = &centrality{Symbol: s, lines: lengthOf(s)}
			}
			byNumber[sc.Number(s)] = outer
		}
	}

	// A method that is declared outside its type is part of it too.
	for e := range sc.Edges(sc.core...) {
		if e.Kind != outline.Belongs || e.Ambiguous {
			continue
		}
		owner := byNumber[sc.Number(e.To)]
		if owner != nil && byNumber[sc.Number(e.From)] == nil {
			byNumber[sc.Number(e.From)] = owner
			owner.lines += lengthOf(e.From)
		}
	}
	return byNumber
}

func isRubyModule(s index.Symbol) bool {
	return s.File.Language == "Ruby" && s.Def().Kind == outline.Interface
}

func lengthOf(s index.Symbol) int { return int(s.Def().EndLine-s.Def().Line) + 1 }

// keySymbols names the n most central symbols of each region.
func keySymbols(ranked []*centrality, regions []region, n int) [][]string {
	regionOf := regionIndexes(regions)
	names := make([][]string, len(regions))
	for _, c := range ranked {
		at, found := regionOf[c.File]
		if found && len(names[at]) < n && !slices.Contains(names[at], c.Name()) {
			names[at] = append(names[at], c.Name())
		}
	}
	return names
}

// qualifiedName is a symbol's name as other packages write it.
func qualifiedName(s index.Symbol) string {
	pkg := s.File.Outline().Package
	if s.File.Language == "Go" && pkg != "main" {
		return pkg + "." + s.Name()
	}
	return s.Name()
}
