package survey

import (
	"context"
	"path"
	"slices"
	"strings"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"mesh/engine/code/index"
	"mesh/engine/lazy"
)

// unitOf is what a file counts as in a cycle: itself where imports load files, and its folder where they name packages.
// It is empty for Swift, whose files need no imports.
func unitOf(f *index.File) string {
	switch {
	case f == nil || isAuxiliary(f):
		return ""
	case f.Language == "Go" && f.Outline() != nil && f.Outline().Package == "main": // nothing imports it, though it may share a package's folder
		return ""
	case slices.Contains([]string{"Python", "Ruby", "Rust"}, f.Language) || isC(f) || isJavaScript(f.Language):
		return f.Path
	case slices.Contains([]string{"Go", "Java", "Kotlin", "Scala", "C#", "PHP"}, f.Language):
		return folderOf(f)
	}
	return ""
}

// tangles is the imports that lie on a cycle.
type tangles struct {
	imports []fileImport
	group   map[string]int // from 1, for each unit on a cycle; those of a group all reach each other
}

// tanglesOf finds the cycles among the imports that run when a file is loaded. texts has any files that are not as on disk.
func (sc *scope) tanglesOf(ctx context.Context, imports []fileImport, texts map[string]string) (tangles, error) {
	suspects := findTangles(imports).imports // only their files need to be read
	if len(suspects) == 0 {
		return tangles{}, nil
	}
	isSuspect := map[string]bool{}
	for _, i := range suspects {
		isSuspect[i.from.Path] = true
	}
	lines := map[string][]string{}
	err := sc.EachTextOf(ctx, func(name string) bool { return isSuspect[name] }, func(name string, text []byte) func() {
		return func() { lines[name] = strings.Split(string(text), "\n") }
	})
	if err != nil {
		return tangles{}, err
	}
	for name, text := range texts {
		lines[name] = strings.Split(text, "\n")
	}
	return findTangles(without(suspects, func(i fileImport) bool { return isDeferred(i, lines[i.from.Path]) })), nil
}

var (
	startsImport  = lazy.Regexp(`^\s*(?:import|export)\b|\brequire\(|\bimport\(`)
	startsUse     = lazy.Regexp(`^\s*(?:pub\S* )?use `)
	loadsNoModule = lazy.Regexp(`^\s*(?:import|export) type\b|\bimport\(`)
)

// isDeferred reports whether an import is only for types or is put off until a call, which is how a cycle is broken.
func isDeferred(i fileImport, lines []string) bool {
	if _, inFunction := functionAround(i.from, i.Line); inFunction || int(i.Line) > len(lines) {
		return inFunction
	}
	// The line may be that of one name in a long list, so this looks back for the statement's start.
	for n, line := range slices.Backward(lines[:i.Line]) {
		switch {
		case i.from.Language == "Python" && strings.Contains(line, "import "):
			return isIndented(line) // as under `if TYPE_CHECKING:`
		case i.from.Language == "Rust" && startsUse().MatchString(line):
			return isIndented(line) // as in a module of tests
		case i.from.Language == "Ruby":
			return strings.Contains(line, "autoload")
		case isJavaScript(i.from.Language) && startsImport().MatchString(line):
			statement := strings.Join(head(lines[n:], int(i.Line)-n), " ")
			return loadsNoModule().MatchString(line) || i.Name != "" && strings.Contains(statement, "type "+i.Name)
		}
	}
	return false
}

func isIndented(line string) bool { return line[0] == ' ' || line[0] == '\t' }

// isWithinRustModule reports whether an import is between a module and one inside it, which are meant to name each other.
func isWithinRustModule(i fileImport) bool {
	holds := func(outer, inner *index.File) bool {
		folder := strings.TrimSuffix(outer.Path, ".rs") + "/"
		if slices.Contains([]string{"mod.rs", "lib.rs", "main.rs"}, path.Base(outer.Path)) {
			folder = folderOf(outer)
		}
		return strings.HasPrefix(inner.Path, folder)
	}
	return i.from.Language == "Rust" && (holds(i.from, i.to) || holds(i.to, i.from))
}

func findTangles(imports []fileImport) tangles {
	imports = without(imports, func(i fileImport) bool {
		from, to := unitOf(i.from), unitOf(i.to)
		return from == "" || to == "" || from == to || isWithinRustModule(i)
	})
	graph := simple.NewDirectedGraph()
	ids := map[string]simple.Node{}
	var units []string
	nodeOf := func(f *index.File) simple.Node {
		unit := unitOf(f)
		if _, found := ids[unit]; !found {
			ids[unit] = simple.Node(len(units))
			units = append(units, unit)
		}
		return ids[unit]
	}
	for _, i := range imports {
		graph.SetEdge(simple.Edge{F: nodeOf(i.from), T: nodeOf(i.to)})
	}

	t := tangles{group: map[string]int{}}
	for n, component := range topo.TarjanSCC(graph) {
		for _, node := range component {
			if len(component) > 1 {
				t.group[units[node.ID()]] = n + 1
			}
		}
	}
	t.imports = without(imports, func(i fileImport) bool { return !t.joins(unitOf(i.from), unitOf(i.to)) })
	return t
}

// joins reports whether two units lie on one cycle.
func (t tangles) joins(a, b string) bool { return t.group[a] != 0 && t.group[a] == t.group[b] }

// describe writes out the shortest cycle that starts with an import.
func (t tangles) describe(first fileImport) string {
	const mostSteps = 6
	next := map[string][]string{}
	for _, i := range t.imports {
		next[unitOf(i.from)] = append(next[unitOf(i.from)], unitOf(i.to))
	}
	home, start := unitOf(first.from), unitOf(first.to)
	routes := map[string][]string{start: {home, start}}
	for queue := []string{start}; routes[home] == nil; queue = queue[1:] {
		for _, unit := range next[queue[0]] {
			if routes[unit] == nil {
				routes[unit] = append(slices.Clone(routes[queue[0]]), unit)
				queue = append(queue, unit)
			}
		}
	}
	route := withoutSharedFolders(routes[home])
	if len(route) > mostSteps {
		route = append(head(route, mostSteps-2), "…", route[0])
	}
	return strings.Join(route, " → ")
}

// withoutSharedFolders drops the start that some paths have in common, which the finding's place shows. Each keeps its last name.
func withoutSharedFolders(paths []string) []string {
	for {
		first, _, _ := strings.Cut(paths[0], "/")
		lacksIt := func(name string) bool { return !strings.HasPrefix(name, first+"/") || name == first+"/" }
		if slices.ContainsFunc(paths, lacksIt) {
			return paths
		}
		for i := range paths {
			paths[i] = paths[i][len(first+"/"):]
		}
	}
}

// list names one cycle for each group that has some of the wanted imports.
func (t tangles) list(about string, isWanted func(fileImport) bool) Findings {
	sizes := map[int]int{}
	for _, group := range t.group {
		sizes[group]++
	}
	found := Findings{About: about}
	listed := map[int]bool{}
	for _, i := range t.imports {
		group := t.group[unitOf(i.from)]
		if listed[group] || !isWanted(i) {
			continue
		}
		listed[group] = true
		note := t.describe(i)
		if sizes[group] > strings.Count(note, "→") {
			note += " (" + count(sizes[group], "module") + " reach each other)"
		}
		found.add(placeOf(i.from.Path, i.Line), note)
	}
	return found
}

// formerUnit is the unit that a file was in before a change.
func (c *Change) formerUnit(f *index.File) string {
	return unitOf(&index.File{Path: c.formerPath(f.Path), Language: f.Language})
}
