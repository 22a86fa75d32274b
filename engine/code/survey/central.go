package survey

import (
	"cmp"
	"math"
	"path"
	"slices"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// Central is a type or function that much of the code leans on.
type Central struct {
	Name   string       `json:"name"`
	Kind   outline.Kind `json:"kind"`
	At     string       `json:"at"`
	UsedBy int          `json:"used_by_files"`
}

// standing is how a type with its members, or a function, is used.
type standing struct {
	index.Symbol
	files, folders, lines int
	score                 float64

	lastFile   *index.File
	lastFolder string
}

// ranking lists the core's types and functions that other files use, the most central first. That is the one used
// most widely, by files and folders, for its substance. PageRank would flow on to the small helpers that all else ends in.
func (t *terrain) ranking() []*standing {
	standings := t.standings()
	users := slices.Clone(t.users)
	slices.SortStableFunc(users, func(a, b *index.File) int { return cmp.Compare(folderOf(a), folderOf(b)) })
	var ranked []*standing
	for _, f := range users {
		folder := folderOf(f)
		for e := range t.Edges(f) {
			s := standings[t.Number(e.To)]
			if s == nil || s.File == f || s.lastFile == f || e.Kind == outline.Includes || !isSure(e) {
				continue
			}
			if s.files++; s.files == 1 {
				ranked = append(ranked, s)
			}
			if s.files == 1 || s.lastFolder != folder {
				s.folders++
			}
			s.lastFile, s.lastFolder = f, folder
		}
	}
	for _, s := range ranked {
		s.score = math.Sqrt(float64(s.files*s.folders)) * s.substance()
	}
	slices.SortFunc(ranked, func(a, b *standing) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(t.Number(a.Symbol), t.Number(b.Symbol)))
	})
	return ranked
}

func folderOf(f *index.File) string {
	dir, _ := path.Split(f.Path)
	return dir
}

// substance grows with size up to a point. An interface says much in few lines.
func (s *standing) substance() float64 {
	const ampleType, ampleFunction, interfaceWorth = 400, 80, 8
	lines := s.lines
	if kind := s.Def().Kind; kind == outline.Interface {
		lines *= interfaceWorth
	} else if kind.IsCallable() {
		lines = min(lines, ampleFunction)
	}
	return math.Pow(float64(min(lines, ampleType)), 0.75)
}

// standings gives, by a symbol's number, the standing of the outermost type or function that it is part of.
func (t *terrain) standings() []*standing {
	standings := make([]*standing, t.Size())
	for _, f := range t.core {
		for _, s := range f.Symbols()[1:] {
			def := s.Def()
			outer := standings[t.Number(s.Parent())]
			if outer != nil && def.Kind.IsType() && isRubyModule(outer.Symbol) { // it serves as a namespace
				outer.lines, outer = max(1, outer.lines-lengthOf(s)), nil
			}
			if outer == nil && def.Owner == "" && (def.Kind.IsType() || def.Kind.IsCallable()) {
				outer = &standing{Symbol: s, lines: lengthOf(s)}
			}
			standings[t.Number(s)] = outer
		}
	}
	for e := range t.Edges(t.core...) {
		if e.Kind != outline.Belongs || e.Ambiguous {
			continue
		}
		if owner := standings[t.Number(e.To)]; owner != nil && standings[t.Number(e.From)] == nil {
			standings[t.Number(e.From)], owner.lines = owner, owner.lines+lengthOf(e.From)
		}
	}
	return standings
}

func isRubyModule(s index.Symbol) bool {
	return s.File.Language == "Ruby" && s.Def().Kind == outline.Interface
}

func lengthOf(s index.Symbol) int { return int(s.Def().EndLine-s.Def().Line) + 1 }

// keySymbols names the most central few of each group of files.
func keySymbols(ranked []*standing, groups []region, n int) [][]string {
	groupOf, names := placesOf(groups), make([][]string, len(groups))
	for _, s := range ranked {
		if at, found := groupOf[s.File]; found && len(names[at]) < n && !slices.Contains(names[at], s.Name()) {
			names[at] = append(names[at], s.Name())
		}
	}
	return names
}

// title is a symbol's name as other packages write it.
func title(s index.Symbol) string {
	if pkg := s.File.Outline().Package; s.File.Language == "Go" && pkg != "main" {
		return pkg + "." + s.Name()
	}
	return s.Name()
}
