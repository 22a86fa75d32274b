package survey

import (
	"path"
	"slices"
	"strings"

	"mesh/engine/code/document"
	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// scope is the part of the code that a report covers.
type scope struct {
	*index.Graph
	under  string  // a folder or file
	change *Change // nil unless it is limited to one
	linked []*index.Graph

	files []*index.File // all that are there
	code  []*index.File // without documents and manifests
	core  []*index.File // without tests, examples and the like, unless there is nothing else
	users []*index.File // those whose uses count: the core, and the same sort of files outside the scope
}

func newScope(g *index.Graph, under string) *scope {
	sc := &scope{Graph: g, under: under, files: g.Under(under)}
	sc.code = without(sc.files, isDocument)
	sc.core = without(sc.code, isAuxiliary)
	sc.users = without(g.Files, func(f *index.File) bool { return isDocument(f) || isAuxiliary(f) })
	if len(sc.core) == 0 {
		sc.core = sc.code
		sc.users = append(sc.users, sc.code...)
	}
	return sc
}

// limitTo keeps only the files that a change touches.
func (sc *scope) limitTo(change *Change) {
	isUntouched := func(f *index.File) bool { return !change.touches(f.Path) }
	sc.change = change
	sc.files = without(sc.files, isUntouched)
	sc.code = without(sc.code, isUntouched)
	sc.core = without(sc.core, isUntouched)
}

func setOf(files []*index.File) map[*index.File]bool {
	set := make(map[*index.File]bool, len(files))
	for _, f := range files {
		set[f] = true
	}
	return set
}

// without returns the items that fail a test, and leaves the list as it is.
func without[T any](items []T, drop func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), drop)
}

func isDocument(f *index.File) bool {
	return document.IsProse(f.Language) || f.Language == "Manifest" || f.Language == "OpenAPI"
}

func isC(f *index.File) bool { return f.Language == "C" || f.Language == "C++" }

// isAuxiliary reports whether a file is a test, an example, a benchmark or third-party code.
func isAuxiliary(f *index.File) bool {
	dir, name := path.Split(strings.ToLower(f.Path))
	isTestSourceSet := strings.Contains(f.Path, "Test/kotlin/")
	if isTestSourceSet || strings.Contains(name, "benchmark.") || strings.Contains(name, "_bench.") {
		return true
	}
	isServed := false // web applications keep copies of others' libraries among the files that they serve
	for folder := range strings.SplitSeq(dir, "/") {
		switch folder {
		case "static", "public", "assets", "www", "webapp":
			isServed = true
		case "lib", "libs", "plugins":
			if isServed {
				return true
			}
		case "java", "kotlin", "scala": // below these, com/example is just a package
			return f.IsTest()
		case "example", "examples", "samples", "demos", "docs", "benches", "benchmarks", "fixtures",
			"vendor", "deps", "third_party", "third-party":
			return true
		}
	}
	return f.IsTest()
}

// isSure reports whether an edge is a dependency that the code spells out, and no guess.
func isSure(e index.Edge) bool {
	const sure = 70
	isImplicit := e.Kind == outline.Inherits && e.From.File.Language == "Go" // a Go type does not name its interfaces
	return !e.Ambiguous && e.Confidence >= sure && e.Kind != outline.Belongs && !isImplicit
}

// fileUse says that one file surely uses another.
type fileUse struct{ from, to *index.File }

// fileUses lists, once each, the files that some files use.
func (sc *scope) fileUses(users []*index.File) []fileUse {
	var uses []fileUse
	for _, f := range users {
		seen := map[*index.File]bool{f: true}
		for e := range sc.Edges(f) {
			if !seen[e.To.File] && isSure(e) {
				seen[e.To.File] = true
				uses = append(uses, fileUse{from: f, to: e.To.File})
			}
		}
	}
	return uses
}

// folderOf is a file's folder. It ends in a slash, or is empty at the top.
func folderOf(f *index.File) string {
	dir, _ := path.Split(f.Path)
	return dir
}

// innermostFolder finds the deepest of some folders that holds a file. Their names are as path.Dir gives them.
func innermostFolder[T any](folders map[string]T, f *index.File) (dir string, found bool) {
	for dir = f.Path; dir != "."; {
		dir = path.Dir(dir)
		if _, found := folders[dir]; found {
			return dir, true
		}
	}
	return "", false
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

// percent rounds to the nearest whole number.
func percent(part, whole int) int { return (100*part + whole/2) / max(whole, 1) }
