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

// Folder is the outline of a folder.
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

func (r *reader) folder(dir string) (*Folder, error) {
	const shownEntries = 80
	folder := &Folder{Path: dir}
	var routes []index.Symbol
	for _, f := range r.Under(dir) {
		folder.Files++
		folder.Lines += f.Lines
		if !f.IsTest() {
			routes = append(routes, filter(f.Symbols(), isRoute)...)
		}

		name, _, nested := strings.Cut(strings.TrimPrefix(f.Path, dir+"/"), "/")
		if nested {
			folder.countInSubfolder(name+"/", f)
			continue
		}
		folder.Entries = append(folder.Entries, Entry{Name: name, Lines: f.Lines, Symbols: chiefSymbols(f)})
		if err := r.describeFolder(folder, f); err != nil {
			return nil, err
		}
	}

	// Subfolders come first.
	slices.SortStableFunc(folder.Entries, func(a, b Entry) int { return falseFirst(a.Files == 0, b.Files == 0) })
	folder.Unlisted = max(0, len(folder.Entries)-shownEntries)
	folder.Entries = head(folder.Entries, shownEntries)
	folder.Routes = few(routes, EdgesPerPage, r.mounts.mention)
	return folder, nil
}

func isRoute(s index.Symbol) bool { return s.Def().Kind == outline.Route }

// countInSubfolder adds a file to its subfolder's entry. Files come in order, so that is the last entry or a new one.
func (folder *Folder) countInSubfolder(name string, f *index.File) {
	if len(folder.Entries) == 0 || folder.Entries[len(folder.Entries)-1].Name != name {
		folder.Entries = append(folder.Entries, Entry{Name: name})
	}
	entry := &folder.Entries[len(folder.Entries)-1]
	entry.Files++
	entry.Lines += f.Lines
}

// chiefSymbols names a file's first few types and functions: the public ones, if it has any.
func chiefSymbols(f *index.File) []string {
	const shown = 8
	if f.IsTest() {
		return nil
	}
	chief := filter(f.Symbols(), func(s index.Symbol) bool { return isTypeOrCallable(s) && !s.Parent().Def().Kind.IsType() })
	chief = prefer(chief, index.Symbol.IsPublic)

	var names []string
	for _, s := range head(chief, shown) {
		names = append(names, s.Name())
	}
	if len(chief) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(chief)-shown))
	}
	return names
}

// describeFolder takes what a file says of its folder, if it is a manifest or has the package's doc.
func (r *reader) describeFolder(folder *Folder, f *index.File) error {
	symbols := f.Symbols()
	isManifest := len(symbols) > 1 && symbols[1].Def().Kind == outline.Service

	var source index.Symbol
	switch {
	case isManifest && folder.Service == "":
		source = symbols[1]
		folder.Service = source.Def().Name
	case folder.Doc == "" && mayHavePackageDoc(f):
		source = symbols[0]
	default:
		return nil
	}

	text, err := r.text(source)
	if err != nil {
		return err
	}
	folder.Doc = cmp.Or(text.Doc, folder.Doc)
	return nil
}

func mayHavePackageDoc(f *index.File) bool {
	switch path.Base(f.Path) {
	case "__init__.py", "mod.rs", "lib.rs":
		return true
	}
	return f.Language == "Go" && !f.IsTest()
}
