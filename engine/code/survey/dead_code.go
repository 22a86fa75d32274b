package survey

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// Unused is definitions that nothing refers to, and that are equally sure to be dead.
type Unused struct {
	Sure        string       `json:"sure"` // high, medium or low
	Why         string       `json:"why"`
	Definitions []Definition `json:"definitions"`
}

// Definition is an unused definition.
type Definition struct {
	Name  string `json:"name"`
	At    string `json:"at"`
	Lines int    `json:"lines"`
}

// doubt is why a definition that nothing in the work tree names may still be in use.
type doubt int

const (
	private   doubt = iota // only its own package can see it
	internal               // it is public, but in no library
	published              // it is part of a library's API
)

func (d doubt) heading() Unused {
	return []Unused{
		private:   {Sure: "high", Why: "private, and named nowhere else"},
		internal:  {Sure: "medium", Why: "named nowhere else and no library's API, but a framework may find it"},
		published: {Sure: "low", Why: "named nowhere else, but public: other projects or a framework may use it"},
	}[d]
}

// candidate is a definition that no edge leads to.
type candidate struct {
	index.Symbol
	own   []index.Symbol // where its name is no use of it: itself, its methods and its prototypes
	doubt doubt
}

func (sc *scope) deadCode(ctx context.Context) (draft, error) {
	dead, err := sc.findDead(ctx)
	if err != nil {
		return nil, err
	}
	if len(dead) == 0 {
		return justSummary("No function, method or type here looks unused."), nil
	}

	totals := map[doubt]int{}
	for _, c := range dead {
		totals[c.doubt]++
	}
	summary := fmt.Sprintf("Likely unused: %d. Perhaps: %d. Public, and unused here: %d.",
		totals[private], totals[internal], totals[published])

	return func(n int) Map {
		m := Map{Summary: []string{summary}}
		for i, c := range truncate(&m, dead, n, "definition") {
			if i == 0 || c.doubt != dead[i-1].doubt {
				m.Unused = append(m.Unused, c.doubt.heading())
			}
			group := &m.Unused[len(m.Unused)-1]
			group.Definitions = append(group.Definitions, Definition{Name: c.Name(), At: c.Place(), Lines: lengthOf(c.Symbol)})
		}
		return m
	}, nil
}

// findDead lists the definitions that look unused, the surest and then the longest first.
func (sc *scope) findDead(ctx context.Context) ([]candidate, error) {
	candidates, err := sc.candidates(ctx)
	if err != nil {
		return nil, err
	}
	candidates = withoutLeads(sc.Graph, candidates)
	traces, err := tracesOf(ctx, candidates, append([]*index.Graph{sc.Graph}, sc.linked...), nil)
	if err != nil {
		return nil, err
	}

	var dead []candidate
	listed := map[index.Symbol]bool{}
	for i, c := range candidates {
		if traces[i] != "" {
			continue
		}
		implicit, err := sc.isImplicit(c.Symbol)
		if err != nil {
			return nil, err
		}
		if implicit || listed[c.Parent()] { // a member goes with its type
			continue
		}
		listed[c.Symbol] = true
		dead = append(dead, c)
	}
	slices.SortStableFunc(dead, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.doubt, b.doubt), lengthOf(b.Symbol)-lengthOf(a.Symbol))
	})
	return dead, nil
}

// candidates lists the core's functions, methods and types that no edge leads to, and that no language or framework is known to call.
// Of a change, it also lists those in other files whose last use the change may have removed.
func (sc *scope) candidates(ctx context.Context) ([]candidate, error) {
	wasNamed, err := sc.change.formerWords(ctx)
	if err != nil {
		return nil, err
	}
	u := usageOf(sc.Graph)
	packages := packagesOf(sc.Graph)

	var candidates []candidate
	prototypes := map[string][]index.Symbol{}
	for _, f := range newScope(sc.Graph, sc.under).core {
		if f.IsTest() || strings.HasSuffix(f.Path, ".d.ts") {
			continue
		}
		_, isPackaged := innermostFolder(packages, f)
		for _, s := range f.Symbols()[1:] {
			def := s.Def()
			switch {
			case def.Kind == outline.Function && def.Flags&outline.Abstract != 0:
				prototypes[def.Name] = append(prototypes[def.Name], s)
			case !sc.change.touches(f.Path) && !wasNamed[wordOf(s)]:
			case u.mayBeDead(s) && u.computedUse(s) == "":
				candidates = append(candidates, candidate{Symbol: s, own: append(slices.Clip(u.methods[s]), s), doubt: doubtOf(s, isPackaged)})
			}
		}
	}

	for i, c := range candidates {
		if isC(c.File) {
			candidates[i].own = slices.Concat(c.own, prototypes[c.Def().Name])
		}
	}
	return candidates, nil
}

// packagesOf gives the folders that have a manifest.
func packagesOf(g *index.Graph) map[string]bool {
	packages := map[string]bool{}
	for _, s := range servicesIn(g.Files) {
		packages[path.Dir(s.File.Path)] = true
	}
	return packages
}

// withoutLeads drops the candidates whose name has an unresolved use that may mean them, as impact would show.
func withoutLeads(g *index.Graph, candidates []candidate) []candidate {
	symbols := make([]index.Symbol, len(candidates))
	for i, c := range candidates {
		symbols[i] = c.Symbol
	}
	hasLead := map[string]bool{}
	for _, lead := range g.Leads(symbols) {
		if !holds(lead.To, lead.From) {
			hasLead[lead.To.Def().Name] = true
		}
	}
	return slices.DeleteFunc(candidates, func(c candidate) bool { return hasLead[c.Def().Name] })
}

// doubtOf tells how far a definition can be seen. It is packaged if a manifest declares a package around it.
func doubtOf(s index.Symbol, isPackaged bool) doubt {
	isGo := s.File.Language == "Go"
	inPrivateType := s.Parent().Def().Kind.IsType() && !s.Parent().IsPublic()
	switch {
	case !s.IsPublic():
		return private
	case s.Def().Kind == outline.Method && (isGo || isDynamic(s.File)): // its object may be handed to others' code
		return published
	case isGo && (s.File.Outline().Package == "main" || strings.Contains("/"+s.File.Path, "/internal/")):
		return internal
	case isGo:
		return published
	case !isPackaged || inPrivateType:
		return internal
	}
	return published
}
