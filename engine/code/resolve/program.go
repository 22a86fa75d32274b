// Package resolve works out which definition each use of a name means.
//
// One file reaches another only by looking up a key, and each key is logged. Changed compares what two versions
// of a file put under each key, so the files that logged none of those that differ need not be resolved again.
package resolve

import (
	"cmp"
	"path"
	"strings"
	"sync"

	"mesh/engine/code/outline"
)

// Program is the declarations of every file. It is safe for concurrent use.
type Program struct {
	files   []unit
	scoped  table        // every definition under its qualified name, and every file as imports name it
	byNames func() table // the rest, which many files never need
	crowds  sync.Map     // the places of each key that has many, in order
}

// unit is a file in a program.
type unit struct {
	*outline.File
	*rules
	scope   key     // of its top-level names
	keys    []entry // that of each Def
	imports func() map[string][]outline.Import
}

// NewProgram takes files that need no Refs, Signatures or Docs.
func NewProgram(files []*outline.File) *Program {
	p, known, size := &Program{files: make([]unit, len(files))}, languages(), 0
	for _, f := range files {
		size += len(f.Defs) + 3 // with its module path and stems
	}
	entries := make([]entry, 0, size)
	for i, f := range files {
		u := &p.files[i]
		u.File, u.rules = f, cmp.Or(known[f.Language], known[""])
		u.imports = sync.OnceValue(u.importsByName)
		entries = u.appendScoped(entries, int32(i))
	}
	p.scoped = newTable(entries)
	p.byNames = sync.OnceValue(func() table {
		entries := make([]entry, 0, size+size/4)
		for i := range p.files {
			entries = p.files[i].appendByNames(entries, int32(i))
		}
		return newTable(entries)
	})
	return p
}

// appendScoped adds the file's part of Program.scoped, and sets its keys.
func (u *unit) appendScoped(entries []entry, file int32) []entry {
	if u.family == "" {
		if len(u.Defs) > 1 && u.Defs[1].Kind == outline.Service {
			entries = append(entries, entry{key: serviceKey(u.Defs[1].Name), at: Place{file, 1}})
		}
		return entries
	}
	start, home := len(entries), u.home(u.File)

	entries = append(entries, entry{key: home ^ byFolder, at: Place{file, 0}})
	for i := 1; i < len(u.Defs); i++ {
		def, scope := &u.Defs[i], home
		if def.Parent > 0 && (def.Kind != outline.Macro || u.family != "c") { // the preprocessor knows no scopes
			scope = entries[start+int(def.Parent)].key
		}
		if def.Owner != "" {
			scope = scope.child(def.Owner)
		}
		k := scope.with(def.Name)
		if u.sharing == inNamespace && holdsMembers(def) { // only these have names in several parts
			k = scope.child(def.Name)
		}
		e := entry{key: k, at: Place{file, int32(i)}}
		if !u.isTarget(def) {
			e.next = unlisted
		}
		entries = append(entries, e)
	}
	u.keys, u.scope = entries[start:], home
	module := u.modulePath(u.Path)
	if strings.Contains(module, "/") {
		entries = append(entries, entry{key: u.key(byStem, lastTwo(module)), at: Place{file, 0}})
	}
	return append(entries,
		entry{key: u.key(byModule, module), at: Place{file, 0}},
		entry{key: u.key(byStem, path.Base(module)), at: Place{file, 0}})
}

// appendByNames adds the file's part of Program.byNames.
func (u *unit) appendByNames(entries []entry, file int32) []entry {
	names := byName.with(u.family)
	for i := 1; i < len(u.keys); i++ {
		def, at := &u.Defs[i], Place{file, int32(i)}
		if !u.isTarget(def) {
			continue
		}
		entries = append(entries, entry{key: names.with(lastPart(def.Name)), at: at})
		if def.Owner != "" && u.farOwners {
			entries = append(entries, entry{key: u.key(byOwner, lastPart(def.Owner)).with(def.Name), at: at})
		}
		if def.Flags&outline.Default != 0 {
			entries = append(entries, entry{key: byDefault.with(u.Path), at: at})
		}
		if u.sharing == inFolder && u.Defs[def.Parent].Kind == outline.Interface {
			entries = append(entries, entry{key: shapeKey(def), at: at})
		}
	}
	return entries
}

func (l *rules) key(sort key, name string) key { return sort.with(l.family).with(name) }

// serviceKey does not tell - from _, as Rust and Python do not.
func serviceKey(name string) key { return byService.with(strings.ReplaceAll(name, "-", "_")) }

func shapeKey(method *outline.Def) key {
	_, shape, _ := strings.Cut(string(method.Type), ";")
	return byShape.with(method.Name).with(shape)
}

// isTarget reports whether a name in code can mean the definition. A namespace that any file may reopen is only a path.
func (l *rules) isTarget(def *outline.Def) bool {
	switch def.Kind {
	case outline.Section, outline.Route, outline.Service:
		return false
	case outline.Namespace:
		return l.sharing != inNamespace || l.family == "ruby"
	}
	return true
}

func (u *unit) importsByName() map[string][]outline.Import {
	imports := make(map[string][]outline.Import, len(u.Imports))
	for _, i := range u.Imports {
		imports[importedAs(i)] = append(imports[importedAs(i)], i)
	}
	return imports
}

// importedAs is the name that an import brings in, or "*".
func importedAs(i outline.Import) string {
	if i.Name == "*" {
		return cmp.Or(i.As, "*")
	}
	first, _, _ := strings.Cut(i.Module, ".") // Python's `import a.b` brings in a
	return cmp.Or(i.As, first)
}

func (p *Program) def(at Place) *outline.Def { return &p.files[at.File].Defs[at.Def] }

// keyOf is the scope of a definition's members.
func (p *Program) keyOf(at Place) key {
	if at.Def == 0 {
		return p.files[at.File].scope
	}
	return p.files[at.File].keys[at.Def].key
}

// compare orders places in a way that the order of files does not touch.
func (p *Program) compare(a, b Place) int {
	if a.File == b.File {
		return cmp.Compare(a.Def, b.Def)
	}
	return strings.Compare(p.files[a.File].Path, p.files[b.File].Path)
}
