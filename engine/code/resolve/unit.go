package resolve

import (
	"cmp"
	"path"
	"strings"

	"mesh/engine/code/outline"
)

// unit is one file of a program, with the rules of its language.
type unit struct {
	*outline.File
	*rules
	scope   key                                // the scope of its top-level names
	keys    []entry                            // one for each Def
	imports func() map[string][]outline.Import // by the name that each brings in
}

// appendScoped adds the entries that find the file by its path, and its definitions by their qualified names.
// It also sets the unit's scope and keys.
func (u *unit) appendScoped(entries []entry, file int32) []entry {
	if !u.isCode() {
		// Defs[0] is always the file itself. A manifest's next one is the service that it declares.
		if len(u.Defs) > 1 && u.Defs[1].Kind == outline.Service {
			entries = append(entries, entry{key: serviceKey(u.Defs[1].Name), at: Place{file, 1}})
		}
		if len(u.Mappings) > 0 {
			entries = append(entries, entry{key: byManifest.with(u.Path), at: Place{file, 0}})
		}
		return entries
	}

	u.scope = u.fileScope(u.File)
	start := len(entries)
	whole := Place{file, 0}
	folderKey := u.scope ^ byFolder // shared by all files of one scope, such as a Go package
	entries = append(entries, entry{key: folderKey, at: whole})
	for i := 1; i < len(u.Defs); i++ {
		def := &u.Defs[i]
		e := entry{key: u.defKey(def, entries[start:]), at: Place{file, int32(i)}}
		if !u.isTarget(def) {
			e.next = unlisted
		}
		entries = append(entries, e)
	}
	u.keys = entries[start:]

	module := u.modulePath(u.Path)
	if strings.Contains(module, "/") {
		entries = append(entries, entry{key: u.key(byPathEnd, lastTwoParts(module)), at: whole})
	}
	return append(entries,
		entry{key: u.key(byModule, module), at: whole},
		entry{key: u.key(byPathEnd, path.Base(module)), at: whole})
}

// defKey works out a definition's key, given the entries of the Defs before it.
func (u *unit) defKey(def *outline.Def, earlier []entry) key {
	scope := u.scope
	cMacro := def.Kind == outline.Macro && u.family == cFamily // the preprocessor knows no scopes
	if def.Parent > 0 && !cMacro {
		scope = earlier[def.Parent].key
	}
	if def.Owner != "" {
		scope = scope.child(def.Owner)
	}
	if u.sharing == inNamespace && holdsMembers(def) { // only these can have a name in several parts
		return scope.child(def.Name)
	}
	return scope.with(def.Name)
}

// appendUnscoped adds the entries that find the file's definitions when their scope is not known, such as by bare name.
func (u *unit) appendUnscoped(entries []entry, file int32) []entry {
	names := byName.with(u.family)
	for i := 1; i < len(u.keys); i++ {
		def := &u.Defs[i]
		if !u.isTarget(def) {
			continue
		}
		at := Place{file, int32(i)}
		entries = append(entries, entry{key: names.with(lastPart(def.Name)), at: at})
		if def.Owner != "" && u.extensions {
			entries = append(entries, entry{key: u.extensionKey(def.Owner, def.Name), at: at})
		}
		if def.Flags&outline.Default != 0 {
			entries = append(entries, entry{key: byDefault.with(u.Path), at: at})
		}
		if def.Flags&outline.Autouse != 0 {
			entries = append(entries, entry{key: byAutouse.with(u.Path), at: at})
		}
		if u.inGoInterface(def) {
			entries = append(entries, entry{key: signatureKey(def), at: at})
		}
	}
	return entries
}

// extensionKey finds a member that is declared outside its type, such as a Kotlin extension function.
func (u *unit) extensionKey(owner, name string) key {
	return u.key(byOwner, lastPart(owner)).with(name)
}

func (u *unit) inGoInterface(def *outline.Def) bool {
	return u.sharing == inFolder && u.Defs[def.Parent].Kind == outline.Interface
}

func (u *unit) importsByName() map[string][]outline.Import {
	imports := make(map[string][]outline.Import, len(u.Imports))
	for _, i := range u.Imports {
		name := importedAs(i)
		imports[name] = append(imports[name], i)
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
