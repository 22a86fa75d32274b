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
	Of   *Mention `json:"of,omitempty"`
	Diff *Diffed  `json:"diff,omitempty"`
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
	out.Effects, err = effectsOf(g, linked, seeds, findings{}, reach)
	return out, cmp.Or(err, r.err)
}

// effectsOf walks from seeds. Of a diff, known is what was found before the walk.
func effectsOf(g *index.Graph, linked []Linked, seeds []index.Symbol, known findings, reach Reach) (*Effects, error) {
	effects := &Effects{Dependents: Some{First: []Mention{}}}
	describe := func(end func(index.Edge) Mention, through func(index.Edge) index.Symbol) func(hop) Mention {
		return func(h hop) Mention {
			m := end(h.Edge)
			if m.Depth, m.Repo = h.depth, h.repo; known.ofDiff || len(seeds) != 1 || through(h.Edge) != seeds[0] {
				m.Via = through(h.Edge).Name()
			}
			return m
		}
	}
	shown := shownDependents
	if known.ofDiff {
		shown = shownChanges
	}
	if reach.Direction != Upstream {
		effects.Dependencies = few(downstream(g, seeds, *reach.Depth), shown, describe(usedIn, func(e index.Edge) index.Symbol { return e.From }))
	}
	if reach.Direction == Downstream {
		return effects, nil
	}
	hops := upstream(g, seeds, slices.Concat(known.dangling[g], usesOf(g, seeds)), 1, *reach.Depth)
	own := hops
	for _, other := range linked {
		foreign, err := upstreamIn(other, g, seeds, own, *reach.Depth)
		if err != nil {
			return nil, err
		}
		for _, h := range upstream(other.Graph, nil, known.dangling[other.Graph], 1, *reach.Depth) {
			h.repo = other.Name
			foreign = append(foreign, h)
		}
		hops = append(hops, foreign...)
	}
	slices.SortStableFunc(hops, func(a, b hop) int { return a.depth - b.depth })
	files, listed := map[*index.File]bool{}, map[index.Symbol]bool{}
	var dependents []hop
	for _, h := range hops {
		if h.depth <= *reach.Depth && !h.From.File.IsTest() && !known.listed[h.From] && !listed[h.From] {
			dependents, files[h.From.File], listed[h.From] = append(dependents, h), true, true
		}
	}
	effects.Dependents, effects.Files = few(dependents, shown, describe(userOf, func(e index.Edge) index.Symbol { return e.To })), len(files)
	effects.noteTestsAndRoutes(slices.Concat(known.touched, hops))
	return effects, nil
}

// findings is what a diff shows without a walk.
type findings struct {
	ofDiff   bool
	dangling map[*index.Graph][]index.Edge // to what is gone; their starts count as one hop away
	touched  []hop                         // from the tests and routes that it changes
	listed   map[index.Symbol]bool         // the reply names them already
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
