package resolve

import (
	"slices"

	"mesh/engine/code/outline"
)

// Changed lists the names whose meaning may differ between two versions of a file. Either may be nil.
// They are digests of qualified names, good only for comparing with those from Resolve.
func Changed(before, after *outline.File) (names []string) {
	old := keyDigests(before)
	for k, digest := range keyDigests(after) {
		if old[k] != digest {
			names = append(names, k.String())
		}
		delete(old, k)
	}
	for removed := range old {
		names = append(names, removed.String())
	}
	slices.Sort(names)
	return names
}

// keyDigests gives, for each key that leads to a file, a digest of all that a resolver can learn through that key.
func keyDigests(file *outline.File) map[key]key {
	if file == nil {
		return nil
	}
	p := NewProgram([]*outline.File{file})
	u := &p.files[0]
	defs := defDigests(file)
	digests := map[key]key{}
	add := func(k, digest key) { digests[k] = digests[k].with(digest.String()) }

	for i := 1; i < len(file.Defs); i++ {
		def := &file.Defs[i]
		if u.inGoInterface(def) {
			add(byMethods^u.keys[def.Parent].key, defs[i])
		}
	}
	for _, e := range p.scoped.entries {
		if e.next != unlisted {
			add(e.key, defs[e.at.Def])
		}
	}
	// A stored edge names its target by its rank among the definitions of the same name, so a change to those counts too.
	for _, e := range p.unscoped().entries {
		namesakes := digests[p.keyOf(e.at)]
		add(e.key, defs[e.at.Def].mix(uint64(namesakes)))
	}
	for _, i := range file.Imports {
		digest := scopeRoot.with(i.Module).with(i.Name).with(i.As)
		add(importKey(file, importedAs(i)), digest)
		add(importKey(file, ""), digest)
	}
	for _, m := range file.Mappings {
		add(byManifest.with(file.Path), scopeRoot.mix(uint64(m.Kind)).with(m.Pattern).with(m.Target))
	}
	return digests
}

// defDigests hashes what resolving reads of each definition.
// That includes the definitions around it, since its type and bases are looked up in their scopes.
func defDigests(file *outline.File) []key {
	scopes := make([]key, len(file.Defs))
	digests := make([]key, len(file.Defs))
	for i := range file.Defs {
		def := &file.Defs[i]
		outer := scopeRoot.with(file.Path).with(file.Language).with(file.Package)
		if i > 0 {
			outer = scopes[def.Parent]
		}
		scopes[i] = outer.with(string(def.Kind)).with(def.Owner).with(def.Name)

		digests[i] = scopes[i].with(string(def.Type)) ^ key(def.Flags&^outline.Decorated)
		for _, base := range def.Bases {
			digests[i] = digests[i].with(string(base))
		}
	}
	return digests
}
