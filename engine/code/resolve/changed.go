package resolve

import (
	"slices"

	"mesh/engine/code/outline"
)

// Changed lists the names whose meaning may differ between two versions of a file. Either may be nil.
// They are digests of qualified names, good only for comparing with those from Resolve.
func Changed(before, after *outline.File) (names []string) {
	was, is := meanings(before), meanings(after)
	for k, meaning := range is {
		if was[k] != meaning {
			names = append(names, k.String())
		}
		delete(was, k)
	}
	for k := range was {
		names = append(names, k.String())
	}
	slices.Sort(names)
	return names
}

// meanings has, for each key by which a file can be reached, a digest of all that is read by way of it.
func meanings(file *outline.File) map[key]key {
	if file == nil {
		return nil
	}
	p := NewProgram([]*outline.File{file})
	u, meanings := &p.files[0], map[key]key{}
	add := func(k, digest key) { meanings[k] = meanings[k].with(digest.String()) }

	// A definition's names are looked up in the scopes around it, so those are a part of its meaning.
	nesting, digests := make([]key, len(file.Defs)), make([]key, len(file.Defs))
	for i := range file.Defs {
		def, around := &file.Defs[i], scopeRoot.with(file.Path).with(file.Language).with(file.Package)
		if i > 0 {
			around = nesting[def.Parent]
		}
		nesting[i] = around.with(string(def.Kind)).with(def.Owner).with(def.Name)
		digests[i] = nesting[i].with(string(def.Type)) ^ key(def.Flags&^outline.Decorated)
		for _, base := range def.Bases {
			digests[i] = digests[i].with(string(base))
		}
		if i > 0 && u.sharing == inFolder && file.Defs[def.Parent].Kind == outline.Interface {
			add(byMethods^u.keys[def.Parent].key, digests[i])
		}
	}
	for _, e := range p.scoped.entries {
		if e.next != unlisted {
			add(e.key, digests[e.at.Def])
		}
	}
	// A target is stored by its rank among its namesakes, so those count too.
	for _, e := range p.byNames().entries {
		add(e.key, digests[e.at.Def].mix(uint64(meanings[p.keyOf(e.at)])))
	}
	for _, i := range file.Imports {
		digest := scopeRoot.with(i.Module).with(i.Name).with(i.As)
		add(importKey(file, importedAs(i)), digest)
		add(importKey(file, ""), digest) // the list as a whole
	}
	return meanings
}

func importKey(file *outline.File, name string) key { return byImport.with(file.Path).with(name) }
