// Package resolve works out which definition each use of a name means.
//
// A resolver reaches other files only by looking up keys, and it logs each key. After an edit, Changed lists the keys
// whose meaning differs between the two versions of the file. Only the files that logged one of those are resolved again.
package resolve

import (
	"cmp"
	"strings"
	"sync"

	"mesh/engine/code/outline"
)

// Program is the declarations of every file. It is safe for concurrent use.
type Program struct {
	files []unit

	scoped   table        // every definition by its qualified name, and every file as imports name it
	unscoped func() table // definitions by their own name, owner or signature; built on first use

	commonKeys sync.Map // the sorted places of each key that has more than maxNamesakes
}

// Place is where a definition is: in the program's files, and in that file's Defs.
type Place struct{ File, Def int32 }

// NewProgram takes files that need no Refs, Signatures or Docs.
func NewProgram(files []*outline.File) *Program {
	const pathEntries = 3 // a file is also listed by its module path and two endings of that
	size := 0
	for _, f := range files {
		size += len(f.Defs) + pathEntries
	}

	p := &Program{files: make([]unit, len(files))}
	entries := make([]entry, 0, size)
	for i, f := range files {
		u := &p.files[i]
		u.File = f
		u.rules = rulesOf(f.Language)
		u.imports = sync.OnceValue(u.importsByName)
		entries = u.appendScoped(entries, int32(i))
	}
	p.scoped = newTable(entries)

	p.unscoped = sync.OnceValue(func() table {
		entries := make([]entry, 0, size+size/4)
		for i := range p.files {
			entries = p.files[i].appendUnscoped(entries, int32(i))
		}
		return newTable(entries)
	})
	return p
}

func (p *Program) def(at Place) *outline.Def { return &p.files[at.File].Defs[at.Def] }

// parent is the definition around another. At the top level, that is the file.
func (p *Program) parent(at Place) Place { return Place{at.File, p.def(at).Parent} }

// keyOf is a definition's key, which is also the scope of its members.
func (p *Program) keyOf(at Place) key {
	if at.Def == 0 {
		return p.files[at.File].scope
	}
	return p.files[at.File].keys[at.Def].key
}

// compare orders places by path, so that results do not depend on the order in which files were given.
func (p *Program) compare(a, b Place) int {
	if a.File == b.File {
		return cmp.Compare(a.Def, b.Def)
	}
	return strings.Compare(p.files[a.File].Path, p.files[b.File].Path)
}
