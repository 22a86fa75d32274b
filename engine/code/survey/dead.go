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

// Definition is an unused one.
type Definition struct {
	Name  string `json:"name"`
	At    string `json:"at"`
	Lines int    `json:"lines"`
}

// doubt is why a definition that nothing in the work tree names may still be in use.
type doubt int

const (
	private doubt = iota
	internal
	published
)

func (d doubt) heading() Unused {
	return []Unused{
		private:   {Sure: "high", Why: "private, and named nowhere else"},
		internal:  {Sure: "medium", Why: "named nowhere else and no library's API, but a framework may find it"},
		published: {Sure: "low", Why: "named nowhere else, but public: other projects or a framework may use it"},
	}[d]
}

// suspect is a definition that no edge leads to.
type suspect struct {
	index.Symbol
	own   []index.Symbol // where its name is no use of it: itself, its methods and its prototypes
	doubt doubt
}

func (t *terrain) deadCode(ctx context.Context) (draft, error) {
	suspects, err := unmentioned(ctx, t.Graph, t.suspects())
	if err != nil {
		return nil, err
	}
	var dead []suspect
	var totals [published + 1]int
	for _, s := range suspects {
		if implicit, err := t.isImplicit(s.Symbol); err != nil {
			return nil, err
		} else if !implicit && !slices.ContainsFunc(dead[max(0, len(dead)-s.File.Size()):], s.isInside) {
			dead, totals[s.doubt] = append(dead, s), totals[s.doubt]+1
		}
	}
	if len(dead) == 0 {
		return saying("No function, method or type here looks unused."), nil
	}
	slices.SortStableFunc(dead, func(a, b suspect) int { return cmp.Or(int(a.doubt-b.doubt), lengthOf(b.Symbol)-lengthOf(a.Symbol)) })
	summary := fmt.Sprintf("Likely unused: %d. Perhaps: %d. Public, and unused here: %d.", totals[private], totals[internal], totals[published])
	return func(n int) Map {
		m := Map{Summary: []string{summary}}
		for i, s := range first(&m, dead, n, "definition") {
			if i == 0 || s.doubt != dead[i-1].doubt {
				m.Unused = append(m.Unused, s.doubt.heading())
			}
			group := &m.Unused[len(m.Unused)-1]
			group.Definitions = append(group.Definitions, Definition{s.Name(), s.Place(), lengthOf(s.Symbol)})
		}
		return m
	}, nil
}

func (s suspect) isInside(other suspect) bool {
	return s.File == other.File && s.N != other.N && s.Parent() == other.Symbol
}

// suspects are the core's functions, methods and types that no edge leads to, and that nothing unseen is known to call.
func (t *terrain) suspects() (suspects []suspect) {
	u := usageOf(t.Graph)
	packaged, prototypes := map[string]bool{}, map[string][]index.Symbol{}
	for _, s := range declaredIn(t.Files) {
		packaged[path.Dir(s.File.Path)] = true
	}
	for _, f := range t.core {
		if f.IsTest() || strings.HasSuffix(f.Path, ".d.ts") {
			continue
		}
		_, isPackaged := nearest(packaged, f)
		for _, s := range f.Symbols()[1:] {
			if def := s.Def(); def.Kind == outline.Function && def.Flags&outline.Abstract != 0 {
				prototypes[def.Name] = append(prototypes[def.Name], s)
			} else if u.mayBeDead(s) {
				suspects = append(suspects, suspect{s, append(u.methods[s], s), doubtOf(s, isPackaged)})
			}
		}
	}
	for i, s := range suspects {
		if isC(s.File) {
			suspects[i].own = slices.Concat(s.own, prototypes[s.Def().Name])
		}
	}
	return suspects
}

func doubtOf(s index.Symbol, isPackaged bool) doubt {
	switch {
	case !s.IsPublic():
		return private
	case s.Def().Kind == outline.Method && (s.File.Language == "Go" || isDynamic(s.File)): // its object may be handed to others' code
		return published
	case s.File.Language == "Go":
		if s.File.Outline().Package == "main" || strings.Contains("/"+s.File.Path, "/internal/") {
			return internal
		}
		return published
	case !isPackaged || s.Parent().Def().Kind.IsType() && !s.Parent().IsPublic():
		return internal
	}
	return published
}
