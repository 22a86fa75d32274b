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
		state := string(f.State)
		if f.State == index.Symlink {
			state = "a symlink"
		}
		return fmt.Errorf("%.200q is not indexed: it is %s", f.Path, state)
	}

	advice := "try a search"
	if closest := suggest(g, name); len(closest) > 0 {
		advice = "did you mean " + strings.Join(closest, ", ") + "?"
	}
	return fmt.Errorf("%w %.200q; %s", ErrUnknown, name, advice)
}

// suggest lists the names that are spelled most like one that was typed.
func suggest(g *index.Graph, name string) []string {
	const (
		wanted      = 5
		longestName = 100
		// A suggestion costs its length, and these.
		editCost = 100
		testCost = 50
	)
	typed := foldName(fmt.Sprintf("%.*s", longestName, path.Base(name)))
	if !index.Reads(name) { // it is no file's name, so a dot ends a qualifier
		typed = typed[strings.LastIndexAny(typed, ".:#")+1:]
	}

	costs := map[string]int{}
	for _, f := range g.Files {
		for i, def := range f.Outline().Defs {
			known := foldName(def.Name)
			edits, isClose := editsBetween(typed, known)
			if !isClose || def.Kind == outline.Section {
				continue
			}
			cost := editCost*edits + len(known)
			if f.IsTest() {
				cost += testCost
			}
			costs[index.Symbol{File: f, N: int32(i)}.Name()] = cost
		}
	}

	names := slices.SortedFunc(maps.Keys(costs), func(a, b string) int {
		return cmp.Or(costs[a]-costs[b], cmp.Compare(a, b))
	})
	return head(names, wanted)
}

// foldName makes snake_case, kebab-case and camelCase alike.
func foldName(name string) string {
	name = strings.ReplaceAll(strings.ToLower(name), "_", "")
	return strings.ReplaceAll(name, "-", "")
}

// editsBetween counts the edits from a typed name to a known one. They are close if those are few, or if the known one holds the other.
func editsBetween(typed, known string) (edits int, isClose bool) {
	const mostEdits, lettersPerEdit, shortestPart = 3, 4, 4
	allowed := min(mostEdits, 1+len(typed)/lettersPerEdit, len(typed)-1)

	edits = allowed + 1
	if len(known) <= len(typed)+allowed && len(typed) <= len(known)+allowed {
		edits = levenshtein.ComputeDistance(typed, known)
	}
	return edits, edits <= allowed || len(typed) >= shortestPart && strings.Contains(known, typed)
}
