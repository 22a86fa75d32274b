package index

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"mesh/engine/code/layout"
	"mesh/engine/git"
	"mesh/engine/internal/store"
	"mesh/engine/stamp"
)

// Graph is the code at one moment. It never changes, so any number of goroutines may read it.
type Graph struct {
	*shared
	Files   []*File // those with an outline, by path
	Version int64   // it grows with each change

	listed     []*File // with those that were skipped
	byID       []*File // with those that are gone
	first      []int32 // by file id, the number of its first symbol
	size       int32
	listing    listing
	users      func() users
	nameHashes func() []uint32
	derived    sync.Map // see Derived

	fileStamps    *stamp.List[*File]
	listingStamps *stamp.List[watchedPath]
}

// shared is what the graphs of one index have in common.
type shared struct {
	tree        *git.Repo
	db          *store.DB
	monitor     *stamp.Monitor // may be nil
	terms       tableCache
	vectors     tableCache // of the files that have all of theirs
	sketches    tableCache
	sketching   sync.Mutex // held while missing sketches are made
	words       vocabulary
	textListing lastTextListing
	contents    contentCache
	spellings   spellings
	mentions    stampedCache[wordSet]
}

func emptyGraph(tree *git.Repo, db *store.DB, monitor *stamp.Monitor) *Graph {
	g := &Graph{
		shared: &shared{
			tree: tree, db: db, monitor: monitor,
			terms:    tableCache{table: "terms", model: "''"},
			vectors:  tableCache{table: "vectors", model: "iif(partial, '', model)"},
			sketches: tableCache{table: "sketches", model: "model"},
		},
		byID: []*File{nil}, // no file has the id 0
	}
	g.arrange()
	return g
}

// reload returns the graph with all that any process has written since it was loaded.
func (g *Graph) reload() (*Graph, error) {
	// The listing goes first: one that is older than the files only causes a needless check.
	version := g.Version
	var listing []byte
	err := store.Each(g.db, func(row store.Row) error {
		return row.Scan(&version, store.Bytes(&listing))
	}, "SELECT version, listing FROM listing WHERE version > ?", g.Version)
	if err != nil {
		return nil, err
	}
	if version == g.Version {
		return g, nil
	}

	next := &Graph{shared: g.shared, Version: version, listing: layout.Decode(listing, listingLayout), byID: slices.Clone(g.byID)}
	err = store.Each(g.db, func(row store.Row) error {
		f, err := scanFile(row)
		if err != nil {
			return err
		}
		next.put(f)
		return nil
	}, "SELECT "+fileColumns+" FROM files WHERE version > ?", g.Version)
	if err != nil {
		return nil, err
	}
	next.arrange()
	return next, nil
}

const fileColumns = "id, path, stamp, sum, state, language, lines, labels, outline, links, repeats, unresolved"

func scanFile(row store.Row) (*File, error) {
	f := &File{}
	var labels, outline, links, repeats, unresolved []byte
	err := row.Scan(&f.id, &f.Path, &f.stamp, &f.sum, &f.State, &f.Language, &f.Lines,
		store.Bytes(&labels), store.Bytes(&outline), store.Bytes(&links), store.Bytes(&repeats), store.Bytes(&unresolved))
	if err != nil {
		return nil, err
	}
	f.labels = unpack[label](labels)
	f.links = unpack[link](links)
	f.repeats = unpack[repeat](repeats)
	f.unresolved = unpack[unresolvedName](unresolved)
	f.setOutline(outline)
	return f, nil
}

func (g *Graph) put(f *File) {
	for len(g.byID) <= int(f.id) {
		g.byID = append(g.byID, nil)
	}
	g.byID[f.id] = f
}

// arrange derives the sorted lists of files, and the symbols' numbers, from byID.
func (g *Graph) arrange() {
	g.listed = slices.DeleteFunc(slices.Clone(g.byID), func(f *File) bool { return f == nil || f.State == gone })
	slices.SortFunc(g.listed, func(a, b *File) int { return cmp.Compare(a.Path, b.Path) })
	g.Files = slices.DeleteFunc(slices.Clone(g.listed), func(f *File) bool { return len(f.labels) == 0 })
	g.users = sync.OnceValue(g.findUsers)
	g.nameHashes = sync.OnceValue(g.listNameHashes)
	g.fileStamps = g.stampsOfFiles(g.listed)
	g.listingStamps = g.stampsOfListing(g.listing.watched)

	g.first = make([]int32, len(g.byID))
	g.size = 1 // no symbol has the number 0
	for _, f := range g.Files {
		g.first[f.id] = g.size
		g.size += int32(f.Size())
	}
}

// Root is the top of the work tree.
func (g *Graph) Root() string { return g.tree.Root }

// Size is one more than the number of symbols.
func (g *Graph) Size() int { return int(g.size) }

// Number is a symbol's place among all of them, from 1.
func (g *Graph) Number(s Symbol) int32 { return g.first[s.File.id] + s.N }

// Symbol is the one that has a number.
func (g *Graph) Symbol(number int32) Symbol {
	after, _ := slices.BinarySearchFunc(g.Files, number+1, func(f *File, n int32) int { return cmp.Compare(g.first[f.id], n) })
	f := g.Files[after-1]
	return Symbol{f, number - g.first[f.id]}
}

// findPath searches files that are sorted by path.
func findPath(files []*File, name string) (int, bool) {
	return slices.BinarySearchFunc(files, name, func(f *File, name string) int { return cmp.Compare(f.Path, name) })
}

// File is the source file with a path, even if it was skipped, or nil.
func (g *Graph) File(name string) *File {
	if at, found := findPath(g.listed, name); found {
		return g.listed[at]
	}
	return nil
}

// Under lists the outlined files in a folder, at any depth, or the one that has that path.
func (g *Graph) Under(name string) []*File {
	if name == "." || name == "" {
		return g.Files
	}
	if at, found := findPath(g.Files, name); found {
		return g.Files[at : at+1]
	}
	from, _ := findPath(g.Files, name+"/")
	to, _ := findPath(g.Files, name+"0") // the character after the slash
	return g.Files[from:to]
}

// Named lists the symbols that have a name, in any letter case.
func (g *Graph) Named(name string) []Symbol {
	return slices.DeleteFunc(g.withNameHash(nameHash(name)), func(s Symbol) bool { return !strings.EqualFold(s.Def().Name, name) })
}

// withNameHash lists the symbols whose name has a hash.
func (g *Graph) withNameHash(name uint32) (symbols []Symbol) {
	for i, hash := range g.nameHashes() {
		if hash == name {
			symbols = append(symbols, g.Symbol(int32(i+1)))
		}
	}
	return symbols
}

// listNameHashes puts the names of all the symbols side by side, which is far quicker to scan than file after file.
func (g *Graph) listNameHashes() []uint32 {
	hashes := make([]uint32, 0, g.size)
	for _, f := range g.Files {
		for _, l := range f.labels {
			hashes = append(hashes, l.name)
		}
	}
	return hashes
}

// Texts gives the signature and doc of each of a file's definitions.
func (g *Graph) Texts(f *File) ([]Text, error) {
	if f.texts != nil {
		return f.texts, nil
	}
	data, err := store.Value[[]byte](g.db, "SELECT data FROM texts WHERE file = ? AND sum = ?", f.id, f.sum)
	if err != nil {
		return nil, err
	}
	texts := layout.Decode(data, textsLayout)
	if len(texts) != f.Size() {
		return nil, errOvertaken
	}
	return texts, nil
}

// Census is how much of a work tree is indexed.
type Census struct {
	Files   int           `json:"files"`
	Lines   int           `json:"lines"`
	Symbols int           `json:"symbols"`
	Partial int           `json:"partly_indexed,omitempty"`
	Skipped map[State]int `json:"skipped,omitempty"`
}

// Census counts the files.
func (g *Graph) Census() Census {
	c := Census{
		Files:   len(g.Files),
		Symbols: g.Size() - 1 - len(g.Files),
		Skipped: map[State]int{Foreign: len(g.listing.foreign), Excluded: g.listing.excluded},
	}
	for _, f := range g.listed {
		c.Lines += f.Lines
		if f.State == Partial {
			c.Partial++
		} else if f.State != Whole {
			c.Skipped[f.State]++
		}
	}
	maps.DeleteFunc(c.Skipped, func(_ State, n int) bool { return n == 0 })
	return c
}

// Flawed lists the source files that were skipped or only partly read.
func (g *Graph) Flawed() []*File {
	return slices.DeleteFunc(slices.Clone(g.listed), func(f *File) bool { return f.State == Whole || f.State == Foreign })
}
