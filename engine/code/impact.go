package code

import (
	"cmp"
	"fmt"
	"slices"

	"mesh/engine/choice"
	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// Direction is which way edges are followed.
type Direction string

const (
	Upstream   Direction = "upstream"   // to what depends on a symbol
	Downstream Direction = "downstream" // to what it depends on
	Both       Direction = "both"
)

// Choices lists them.
func (Direction) Choices() []Direction { return []Direction{Upstream, Downstream, Both} }

// Reach is how far impact is followed.
type Reach struct {
	Direction Direction
	Depth     *int
}

const (
	defaultDepth, maxDepth = 2, 10
	shownDependents        = 40
	shownTests             = 30
)

func (r *Reach) check() error {
	if r.Depth = cmp.Or(r.Depth, new(defaultDepth)); *r.Depth < 1 || *r.Depth > maxDepth {
		return fmt.Errorf("depth is %d: give 1 to %d", *r.Depth, maxDepth)
	}
	return choice.Pick("direction", &r.Direction, Upstream)
}

// Effects is what a change to some symbols may touch.
type Effects struct {
	Dependents   Some     `json:"dependents"`
	Files        int      `json:"dependent_files,omitempty"`
	Routes       []string `json:"routes,omitempty"`
	Tests        []string `json:"tests,omitempty"` // files, nearest first
	MoreTests    int      `json:"more_tests,omitempty"`
	Dependencies Some     `json:"dependencies,omitzero"`
}

// Impacted is the impact of a symbol, file or folder.
type Impacted struct {
	Ambiguity
	Of *Mention `json:"of,omitempty"`
	*Effects
}

// Impact tells what depends on what a name means, here and in linked repositories.
func Impact(g *index.Graph, linked []Linked, name Name, reach Reach) (out Impacted, err error) {
	subject, err := name.find(g)
	if err := cmp.Or(reach.check(), err); err != nil {
		return out, err
	}
	r := newReader(g)
	if subject.isAmbiguous() {
		out.Ambiguity = r.ambiguity(subject)
		return out, r.err
	}
	seeds := subject.symbols
	if subject.folder != "" {
		out.Of = &Mention{Name: subject.folder, Kind: "folder", At: subject.folder}
		for _, f := range g.Under(subject.folder) {
			seeds = append(seeds, f.Symbols()...)
		}
	} else if s := seeds[0]; s.N == 0 {
		out.Of, seeds = new(mention(s)), s.File.Symbols()
	} else if out.Of = new(r.signed(s)); s.Def().Kind.IsType() {
		seeds = append(seeds, members(g, s)...)
	}
	out.Effects, err = effectsOf(g, linked, seeds, nil, reach)
	return out, cmp.Or(err, r.err)
}

// effectsOf walks from seeds. broken are edges to what is gone, whose starts count as one hop away.
func effectsOf(g *index.Graph, linked []Linked, seeds []index.Symbol, broken []index.Edge, reach Reach) (*Effects, error) {
	effects := &Effects{Dependents: Some{First: []Mention{}}}
	describe := func(end func(index.Edge) Mention, through func(index.Edge) index.Symbol) func(hop) Mention {
		return func(h hop) Mention {
			m := end(h.Edge)
			if m.Depth, m.Repo = h.depth, h.repo; len(seeds) != 1 || through(h.Edge) != seeds[0] {
				m.Via = through(h.Edge).Name()
			}
			return m
		}
	}
	if reach.Direction != Upstream {
		effects.Dependencies = some(downstream(g, seeds, *reach.Depth), shownDependents, describe(usedIn, func(e index.Edge) index.Symbol { return e.From }))
	}
	if reach.Direction == Downstream {
		return effects, nil
	}
	hops := upstream(g, seeds, slices.Concat(broken, usesOf(g, seeds)), 1, *reach.Depth)
	for _, other := range linked {
		foreign, err := upstreamIn(other, g, seeds, hops, *reach.Depth)
		if err != nil {
			return nil, err
		}
		hops = append(hops, foreign...)
	}
	slices.SortStableFunc(hops, func(a, b hop) int { return a.depth - b.depth })
	files := map[*index.File]bool{}
	var dependents []hop
	for _, h := range hops {
		if h.depth <= *reach.Depth && !h.From.File.IsTest() {
			dependents, files[h.From.File] = append(dependents, h), true
		}
	}
	effects.Dependents, effects.Files = some(dependents, shownDependents, describe(userOf, func(e index.Edge) index.Symbol { return e.To })), len(files)
	effects.noteTestsAndRoutes(hops)
	return effects, nil
}

func (e *Effects) noteTestsAndRoutes(hops []hop) {
	seen := map[*index.File]bool{}
	for _, h := range hops {
		switch from := h.From; {
		case from.Def().Kind == outline.Route && !from.File.IsTest() && len(e.Routes) < shownTests:
			e.Routes = append(e.Routes, from.Def().Name)
		case from.File.IsTest() && !seen[from.File]:
			if seen[from.File] = true; len(e.Tests) == shownTests {
				e.MoreTests++
			} else if h.repo != "" {
				e.Tests = append(e.Tests, h.repo+":"+from.File.Path)
			} else {
				e.Tests = append(e.Tests, from.File.Path)
			}
		}
	}
}
