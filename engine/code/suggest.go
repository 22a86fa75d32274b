package code

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// unknown explains why a name was not found, or else suggests the closest.
func (n Name) unknown(g *index.Graph, name string) error {
	if f := g.File(n.Relative(name)); f != nil {
		return fmt.Errorf("%.200q is not indexed: it is %s", f.Path, strings.Replace(string(f.State), "symlink", "a symlink", 1))
	}
	advice := "try a search"
	if closest := suggest(g, name); len(closest) > 0 {
		advice = "did you mean " + strings.Join(closest, ", ") + "?"
	}
	return fmt.Errorf("%w %.200q; %s", ErrUnknown, name, advice)
}

func suggest(g *index.Graph, name string) []string {
	const wanted, longest = 5, 100
	plain := strings.NewReplacer("_", "", "-", "")
	typed := plain.Replace(strings.ToLower(fmt.Sprintf("%.*s", longest, path.Base(name))))
	if !index.Reads(name) {
		typed = typed[strings.LastIndexAny(typed, ".:#")+1:]
	}
	distances := map[string]int{}
	for _, f := range g.Files {
		for i, def := range f.Outline().Defs {
			known, allowed := strings.ToLower(def.Name), min(3, 1+len(typed)/4, len(typed)-1)
			if strings.ContainsAny(known, "_-") {
				known = plain.Replace(known)
			}
			distance := allowed + 1
			if len(known) <= len(typed)+allowed && len(typed) <= len(known)+allowed {
				distance = levenshtein.ComputeDistance(typed, known)
			}
			if distance > allowed && (len(typed) < 4 || !strings.Contains(known, typed)) || def.Kind == outline.Section {
				continue
			}
			if distance = 100*distance + len(known); f.IsTest() {
				distance += 50
			}
			distances[index.Symbol{File: f, N: int32(i)}.Name()] = distance
		}
	}
	names := slices.SortedFunc(maps.Keys(distances), func(a, b string) int { return cmp.Or(distances[a]-distances[b], cmp.Compare(a, b)) })
	return names[:min(len(names), wanted)]
}
