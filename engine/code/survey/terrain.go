package survey

import (
	"path"
	"slices"
	"strings"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// terrain is the part of the code that a map is of.
type terrain struct {
	*index.Graph
	files []*index.File // all that are there
	code  []*index.File // without documents and manifests
	core  []*index.File // without tests, examples and the like, unless there is nothing else
	users []*index.File // the core, and its like elsewhere in the work tree
}

func newTerrain(g *index.Graph, under string) *terrain {
	t := &terrain{Graph: g, files: g.Under(under)}
	t.code = without(t.files, isDocument)
	t.core = without(t.code, isAside)
	t.users = without(g.Files, func(f *index.File) bool { return isDocument(f) || isAside(f) })
	if len(t.core) == 0 {
		t.core, t.users = t.code, append(t.users, t.code...)
	}
	return t
}

func without[T any](items []T, drop func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), drop)
}

func isDocument(f *index.File) bool {
	return f.Language == "Markdown" || f.Language == "Manifest" || f.Language == "OpenAPI"
}

func isC(f *index.File) bool { return f.Language == "C" || f.Language == "C++" }

// isAside reports whether a file only tests or shows the project, or is another's.
func isAside(f *index.File) bool {
	dir, name := path.Split(strings.ToLower(f.Path))
	isTestSourceSet := strings.Contains(f.Path, "Test/kotlin/")
	if isTestSourceSet || strings.Contains(name, "benchmark.") || strings.Contains(name, "_bench.") {
		return true
	}
	for folder := range strings.SplitSeq(dir, "/") {
		switch folder {
		case "java", "kotlin", "scala": // below these, com/example is just a package
			return f.IsTest()
		case "example", "examples", "samples", "demos", "docs", "benches", "benchmarks", "fixtures", "vendor", "deps", "third_party", "third-party":
			return true
		}
	}
	return f.IsTest()
}

// isSure reports whether an edge is a dependency that the code spells out, and no guess.
func isSure(e index.Edge) bool {
	const sure = 70
	return !e.Ambiguous && e.Confidence >= sure && e.Kind != outline.Belongs && (e.Kind != outline.Inherits || e.From.File.Language != "Go")
}

func linesOf(files []*index.File) (lines int) {
	for _, f := range files {
		lines += f.Lines
	}
	return lines
}

func pathsOf(files []*index.File) (paths []string) {
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	return paths
}

func percent(part, whole int) int { return (100*part + whole/2) / max(whole, 1) }
