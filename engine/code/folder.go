package code

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// Folder is an outline of one.
type Folder struct {
	Path     string  `json:"path"`
	Service  string  `json:"service,omitempty"`
	Doc      string  `json:"doc,omitempty"`
	Files    int     `json:"files"`
	Lines    int     `json:"lines"`
	Entries  []Entry `json:"entries"`
	Unlisted int     `json:"more_entries,omitempty"`
	Routes   Some    `json:"routes,omitzero"`
}

// Entry is a file or folder in a Folder.
type Entry struct {
	Name    string   `json:"name"` // a folder's ends in a slash
	Files   int      `json:"files,omitempty"`
	Lines   int      `json:"lines"`
	Symbols []string `json:"symbols,omitempty"` // the chief ones of a file
}

func (r *reader) folder(dir string) *Folder {
	const shownEntries, shownSymbols = 80, 8
	folder := &Folder{Path: dir}
	var routes []index.Symbol
	for _, f := range r.Under(dir) {
		folder.Files, folder.Lines = folder.Files+1, folder.Lines+f.Lines
		symbols := f.Symbols()
		if !f.IsTest() {
			routes = append(routes, only(symbols, func(s index.Symbol) bool { return s.Def().Kind == outline.Route })...)
		}
		name, _, nested := strings.Cut(strings.TrimPrefix(f.Path, dir+"/"), "/")
		if nested {
			if last := len(folder.Entries) - 1; last < 0 || folder.Entries[last].Name != name+"/" {
				folder.Entries = append(folder.Entries, Entry{Name: name + "/"})
			}
			last := &folder.Entries[len(folder.Entries)-1]
			last.Files, last.Lines = last.Files+1, last.Lines+f.Lines
			continue
		}
		entry := Entry{Name: name, Lines: f.Lines}
		chief := preferring(only(symbols, func(s index.Symbol) bool { return isDeclared(s) && !f.IsTest() && !s.Parent().Def().Kind.IsType() }), index.Symbol.IsPublic)
		for _, s := range chief[:min(len(chief), shownSymbols)] {
			entry.Symbols = append(entry.Symbols, s.Name())
		}
		if more := len(chief) - shownSymbols; more > 0 {
			entry.Symbols = append(entry.Symbols, fmt.Sprintf("and %d more", more))
		}
		folder.Entries = append(folder.Entries, entry)
		if len(symbols) > 1 && symbols[1].Def().Kind == outline.Service && folder.Service == "" {
			folder.Service, folder.Doc = symbols[1].Def().Name, cmp.Or(r.text(symbols[1]).Doc, folder.Doc)
		} else if folder.Doc == "" && (f.Language == "Go" && !f.IsTest() || slices.Contains([]string{"__init__.py", "mod.rs", "lib.rs"}, path.Base(f.Path))) {
			folder.Doc = r.text(symbols[0]).Doc
		}
	}
	slices.SortStableFunc(folder.Entries, func(a, b Entry) int { return falseFirst(a.Files == 0, b.Files == 0) })
	folder.Unlisted, folder.Routes = max(0, len(folder.Entries)-shownEntries), few(routes, shownEdges, mention)
	folder.Entries = folder.Entries[:len(folder.Entries)-folder.Unlisted]
	return folder
}
