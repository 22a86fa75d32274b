package survey

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mesh/engine/code/index"
)

// A style is the repository's convention if nearly all of enough names have it.
const (
	leastNames        = 10
	conventionPercent = 90
)

// conventions learns from all of the repository, and judges only the scope.
func (sc *scope) conventions() draft {
	byGroup := sc.styledNames()
	groups := slices.SortedFunc(maps.Keys(byGroup), func(a, b nameGroup) int {
		return cmp.Or(len(byGroup[b])-len(byGroup[a]), cmp.Compare(a.String(), b.String()))
	})
	inScope := setOf(sc.core)

	var departures []Findings
	var kept, mixed []string
	for _, group := range groups {
		names := byGroup[group]
		if len(names) < leastNames {
			continue
		}
		usual, n := usualStyle(names)
		if 100*n < conventionPercent*len(names) {
			mixed = append(mixed, fmt.Sprintf("%s (%d%% %s)", group, 100*n/len(names), usual))
			continue
		}
		kept = append(kept, fmt.Sprintf("%s %s", group, usual))
		found := Findings{About: fmt.Sprintf("%s are %s (%d of %d)", group, usual, n, len(names))}
		for _, name := range names {
			if name.style != usual && inScope[name.File] && sc.change.addsName(name.Symbol) && !followsFolder(name, names) {
				found.add(name.Place(), name.name+", not "+usual.restyle(name.name))
			}
		}
		departures = append(departures, found)
	}

	if len(kept)+len(mixed) == 0 {
		return justSummary(fmt.Sprintf("No convention shows yet: that takes %d names of one language and kind, of two words or more.", leastNames))
	}
	summary := []string{"Names that depart from the repository's own style: " + fmt.Sprint(totalOf(departures)) + "."}
	if len(kept) > 0 {
		summary = append(summary, "Usual: "+strings.Join(kept, ", ")+".")
	}
	if len(mixed) > 0 {
		summary = append(summary, "No one style: "+strings.Join(mixed, ", ")+".")
	}
	return listing(Map{Summary: summary}, departures)
}

// addsName reports whether the change wrote a definition's name, or gave a file its own.
func (c *Change) addsName(s index.Symbol) bool {
	if c != nil && s.N == 0 {
		return c.files[s.File.Path].Status != 'M'
	}
	line := int(s.Def().Line)
	return c.adds(s.File.Path, line, line)
}

// followsFolder reports whether a file is named as most of those beside it are, as when a framework finds them by name.
func followsFolder(name styledName, all []styledName) bool {
	const least = 3
	if name.N > 0 {
		return false
	}
	neighbours := without(all, func(other styledName) bool { return folderOf(other.File) != folderOf(name.File) })
	usual, n := usualStyle(neighbours)
	return usual == name.style && n >= least
}

func usualStyle(names []styledName) (usual nameStyle, most int) {
	counts := map[nameStyle]int{}
	for _, name := range names {
		counts[name.style]++
		if counts[name.style] > most {
			usual = name.style
			most = counts[usual]
		}
	}
	return usual, most
}
