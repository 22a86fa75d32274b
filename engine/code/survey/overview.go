package survey

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
	"mesh/engine/guard"
)

// Language is how much is written in one, tests included.
type Language struct {
	Name  string `json:"name"`
	Files int    `json:"files"`
	Lines int    `json:"lines"`
}

// Folder is one of the chief ones.
type Folder struct {
	Path  string   `json:"path"` // "a/*" is the files right in a
	Lines int      `json:"lines"`
	Key   []string `json:"key,omitempty"`
}

const chiefFolders = 16

// Summary is the overview's first lines, for the brief.
func Summary(g *index.Graph) string {
	t := newTerrain(g, ".")
	return strings.Join(t.headlines(t.ranking()), "\n")
}

func (t *terrain) overview() (draft, error) {
	ranked, regions := t.ranking(), regionsOf(t.core, chiefFolders)
	summary, languages, entries := t.headlines(ranked), t.languages(), t.entryPoints()
	if len(summary) == 0 {
		summary = []string{"There is no source code here in a language that Mesh reads."}
	}
	var folders []Folder
	for i, key := range keySymbols(ranked, regions, 3) {
		folders = append(folders, Folder{regions[i].path, regions[i].lines, key})
	}
	const mostCentral = 200 // past these, the word means nothing
	var central []Central
	for _, s := range head(ranked, mostCentral) {
		central = append(central, Central{title(s.Symbol), s.Def().Kind, s.Place(), s.files})
	}
	services, err := t.services()
	return func(n int) Map {
		m := Map{Summary: summary}
		oneIn := func(steps int) int { return (n + steps - 1) / steps }
		m.Languages = first(&m, languages, oneIn(12), "language")
		m.Services = first(&m, services, (n+2)/5, "service")
		m.EntryPoints = first(&m, entries, (n+4)/10, "entry point")
		m.Folders = first(&m, folders, (n+1)/3, "folder")
		m.Central = first(&m, central, n/3, "symbol")
		return m
	}, err
}

func (t *terrain) languages() []Language {
	byName := map[string]Language{}
	for _, f := range t.code {
		byName[f.Language] = Language{f.Language, byName[f.Language].Files + 1, byName[f.Language].Lines + f.Lines}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b Language) int { return cmp.Or(b.Lines-a.Lines, cmp.Compare(a.Name, b.Name)) })
}

// entryPoints are the files where programs start, the nearest to the top and largest first.
func (t *terrain) entryPoints() []string {
	libraries := map[string]bool{} // a Go program in a library's folder only generates code for it
	for _, f := range t.core {
		if f.Language == "Go" && f.Outline().Package != "main" {
			libraries[folderOf(f)] = true
		}
	}
	var files []*index.File
	for _, f := range t.core {
		isMain := func(def outline.Def) bool {
			return def.Kind.IsCallable() && strings.EqualFold(def.Name, "main") && def.Owner == ""
		}
		isScript := slices.Contains([]string{"__main__.py", "manage.py", "Program.cs"}, path.Base(f.Path))
		if isScript || !libraries[folderOf(f)] && slices.ContainsFunc(f.Outline().Defs, isMain) {
			files = append(files, f)
		}
	}
	slices.SortStableFunc(files, func(a, b *index.File) int {
		return cmp.Or(strings.Count(a.Path, "/")-strings.Count(b.Path, "/"), b.Lines-a.Lines)
	})
	return pathsOf(files)
}

// headlines say what the code is in, where it lies and what it turns on. They reach an agent unasked, so they hold only names.
func (t *terrain) headlines(ranked []*standing) (lines []string) {
	const firstLine, bothLines, notable = 140, 219, 10
	if len(t.code) == 0 {
		return nil
	}
	total := linesOf(t.code)
	var languages, folders, symbols []string
	for i, l := range head(t.languages(), 3) {
		if i == 0 || percent(l.Lines, total) >= notable {
			languages = append(languages, l.Name)
		}
	}
	for i, r := range head(regionsOf(t.core, 4), 4) {
		if i == 0 && r.path == "*" { // it is mainly in no folder
			break
		}
		if r.path != "*" && 2*percent(r.lines, linesOf(t.core)) >= notable {
			folders = append(folders, strings.TrimSuffix(r.path, "*"))
		}
	}
	for _, s := range head(ranked, 8) {
		symbols = append(symbols, title(s.Symbol))
	}
	size := fmt.Sprintf("%s: %s in %s", strings.Join(languages, ", "), count(total, "line"), count(len(t.code), "file"))
	lines = []string{size + naming("; mainly ", folders, firstLine-len(size)-1) + "."}
	if central := naming("Central: ", symbols, bothLines-len(lines[0])-1); central != "" {
		lines = append(lines, central+".")
	}
	return lines
}

// naming lists after a lead the plain names that there is room for.
func naming(lead string, names []string, room int) (text string) {
	const longest = 50
	isOdd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./@$", r)
	}
	for i, name := range names {
		if len(text)+len(lead)+len(name) > room || strings.ContainsFunc(name, isOdd) || slices.Contains(names[:i], name) {
			continue
		}
		if guard.Bounded(name, longest).String() == name { // neither overlong nor a secret
			text, lead = text+lead+name, ", "
		}
	}
	return text
}
