package survey

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// Language is how much code is written in one language, tests included.
type Language struct {
	Name  string `json:"name"`
	Files int    `json:"files"`
	Lines int    `json:"lines"`
}

// Folder is one of the main folders, with its most central symbols.
type Folder struct {
	Path  string   `json:"path"` // "a/*" is the files right in a
	Lines int      `json:"lines"`
	Key   []string `json:"key,omitempty"`
}

const noSource = "There is no source code here in a language that Mesh reads."

// mainFolders is about how many folders a report divides the code into.
const mainFolders = 16

func (sc *scope) overview(primer []string) (draft, error) {
	const keysPerFolder = 3
	const mostCentral = 200 // past these, the word means nothing
	services, err := sc.services()
	if err != nil {
		return nil, err
	}
	languages := sc.languages()
	entryPoints := sc.entryPoints()
	ranked := sc.ranking()

	summary := sc.summary(ranked)
	if len(summary) == 0 {
		summary = []string{noSource}
	}
	var folders []Folder
	regions := regionsOf(sc.core, mainFolders)
	for i, key := range keySymbols(ranked, regions, keysPerFolder) {
		folders = append(folders, Folder{Path: regions[i].path, Lines: regions[i].lines, Key: key})
	}
	var central []Central
	for _, c := range head(ranked, mostCentral) {
		central = append(central, c.describe(qualifiedName(c.Symbol)))
	}

	// Each list grows at its own pace. The offsets decide which of them a small budget goes to.
	return func(n int) Map {
		m := Map{Summary: summary}
		m.Primer = head(primer, n/4)
		m.Languages = truncate(&m, languages, (n+11)/12, "language")
		m.Services = truncate(&m, services, (n+2)/5, "service")
		m.EntryPoints = truncate(&m, entryPoints, (n+4)/10, "entry point")
		m.Folders = truncate(&m, folders, (n+1)/3, "folder")
		m.Central = truncate(&m, central, n/3, "symbol")
		return m
	}, nil
}

// languages lists the languages with the most lines first.
func (sc *scope) languages() []Language {
	byName := map[string]Language{}
	for _, f := range sc.code {
		language := byName[f.Language]
		language.Name = f.Language
		language.Files++
		language.Lines += f.Lines
		byName[f.Language] = language
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b Language) int {
		return cmp.Or(b.Lines-a.Lines, cmp.Compare(a.Name, b.Name))
	})
}

// entryPoints lists the files where programs start, the nearest to the top and largest first.
func (sc *scope) entryPoints() []string {
	libraries := map[string]bool{} // a Go program in a library's folder only generates code for it
	for _, f := range sc.core {
		if f.Language == "Go" && f.Outline().Package != "main" {
			libraries[folderOf(f)] = true
		}
	}

	var files []*index.File
	for _, f := range sc.core {
		isScript := slices.Contains([]string{"__main__.py", "manage.py", "Program.cs"}, path.Base(f.Path))
		isProgram := !libraries[folderOf(f)] && slices.ContainsFunc(f.Outline().Defs, isMain)
		if isScript || isProgram {
			files = append(files, f)
		}
	}
	slices.SortStableFunc(files, func(a, b *index.File) int {
		return cmp.Or(strings.Count(a.Path, "/")-strings.Count(b.Path, "/"), b.Lines-a.Lines)
	})
	return pathsOf(files)
}

func isMain(def outline.Def) bool {
	return def.Kind.IsCallable() && strings.EqualFold(def.Name, "main") && def.Owner == ""
}
