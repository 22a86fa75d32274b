package resolve

import (
	"path"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// importsOf gives the imports that bring a name into a file.
func (r *resolver) importsOf(file int32, name string) []outline.Import {
	if file != r.file {
		r.consulted[importKey(r.files[file].File, name)] = struct{}{}
	}
	return r.files[file].imports()[name]
}

// imported finds a name among a file's imports. It is unknown only if none brings it in.
func (r *resolver) imported(file int32, name string) (v value) {
	first, rest, _ := strings.Cut(name, ".")
	for _, i := range r.importsOf(file, first) {
		switch {
		case r.files[file].locate == nil:
			v = r.qualified(file, i.Module+"."+i.Name+"."+rest)
		case i.As == "":
			v = r.locate(file, first)
		default:
			v = r.importValue(file, i)
		}
		if v.found() {
			return v
		}
		v = value{sort: foreign, path: name, from: Place{file, 0}}
	}
	return v
}

// qualified finds a name by its full path through namespaces, or else from the file's own.
func (r *resolver) qualified(file int32, name string) value {
	u := &r.files[file]
	name = strings.TrimRight(name, ".")
	if v := r.visible(u, u.root(), name); v.found() || u.family == "php" {
		return v
	}
	return r.inNamespaces(u, u.root(), u.Package, name)
}

// importValue is what an import brings in, in a language whose imports name files.
func (r *resolver) importValue(file int32, i outline.Import) value {
	v := r.locate(file, i.Module)
	if i.Name == "" || i.Name == "*" || i.Name == "self" {
		return v
	}
	member := r.member(v, i.Name, false)
	if !member.found() && i.Name == "default" { // as CommonJS modules are imported
		return v
	}
	return member
}

func (r *resolver) locate(file int32, name string) value {
	return remember(r.modules, sought{Place{File: file}, name}, func() value {
		if v := r.files[file].locate(r, file, name); v.found() {
			return v
		}
		return value{sort: foreign}
	})
}

func (r *resolver) throughWildcards(file int32, name string) (v value) {
	u := &r.files[file]
	for _, i := range r.importsOf(file, "*") {
		if u.locate == nil {
			v = r.qualified(file, i.Module+"."+name)
		} else {
			v = r.member(r.locate(file, i.Module), name, false)
		}
		if v.found() && v.sort != list {
			return v.doubted(viaWildcard)
		}
	}
	return value{}
}

// moduleMember finds what a module declares, passes on from another, or holds as a folder.
func (r *resolver) moduleMember(of value, name string) value {
	u := &r.files[of.from.File]
	if u.sharing == inFolder {
		return orForeign(r.naming(r.lookup(u.root().with(of.path).child(name))))
	}
	for _, file := range of.defs {
		if v := remember(r.members, sought{file, name}, func() value { return r.exported(file.File, name) }); v.found() {
			return v
		}
	}
	if u.family == "js" {
		return value{sort: foreign}
	}
	return orForeign(r.moduleAt(of.from.File, path.Join(of.path, name)))
}

func (r *resolver) exported(file int32, name string) value {
	u := &r.files[file]
	if name == "default" {
		if v := r.naming(r.lookupByName(byDefault.with(u.Path))); v.found() {
			return v
		}
	}
	if v := r.naming(r.lookup(u.scope.child(name))); v.found() {
		return v
	}
	if v := r.imported(file, name); v.sort != unknown {
		return v
	}
	return r.throughWildcards(file, name)
}

func orForeign(v value) value {
	v.sort = max(v.sort, foreign)
	return v
}

// moduleAt finds the files that a path without an extension means to a file's language.
func (r *resolver) moduleAt(from int32, at string) value {
	files := r.lookup(r.files[from].key(byModule, at))
	if len(files) == 0 {
		return value{}
	}
	// Source comes before its declarations, and the file itself before a sibling such as main.rs beside lib.rs.
	files = r.prefer(files, func(def *outline.Def) bool { return !strings.Contains(def.Name, ".d.") && def.Name != "main.rs" })
	files = r.prefer(files, func(def *outline.Def) bool { return def == &r.files[from].Defs[0] })
	return value{sort: module, defs: files, path: at, from: Place{File: from}}
}

// service finds the nearest manifest of one sort that declares a name.
func (r *resolver) service(from int32, name, manifest string) []Place {
	found := r.nearest(from, slices.DeleteFunc(r.lookup(serviceKey(name)), func(at Place) bool {
		return path.Base(r.files[at.File].Path) != manifest
	}))
	return found[:min(1, len(found))]
}

func (r *resolver) serviceFolder(from int32, name, manifest string) (folder string, found bool) {
	if at := r.service(from, name, manifest); len(at) > 0 {
		return path.Dir(r.files[at[0].File].Path), true
	}
	return "", false
}

// included finds the file or member that an import depends on.
func (r *resolver) included(i outline.Import) value {
	u := &r.files[r.file]
	if u.family == "" { // a manifest's dependency
		return r.naming(r.service(r.file, i.Module, path.Base(u.Path)))
	}
	if u.locate == nil {
		if i.Name != "*" {
			if v := r.qualified(r.file, i.Module+"."+i.Name); v.found() {
				return v
			}
		}
		if v := r.includedFile(i.Module); v.found() {
			return v
		}
		return r.qualified(r.file, i.Module)
	}
	v := r.importValue(r.file, i)
	if v.sort != named && v.sort != module {
		v = r.locate(r.file, i.Module)
	}
	if v.sort == module && u.sharing == inFolder {
		v.defs = r.goPackageFile(v.path)
	}
	if v.sort == module && len(v.defs) > 0 {
		return value{sort: named, defs: v.defs[:1]}
	}
	return v
}
