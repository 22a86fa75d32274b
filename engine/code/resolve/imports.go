package resolve

import (
	"path"
	"strings"

	"mesh/engine/code/outline"
)

// importsOf gives the imports that bring a name into a file.
func (r *resolver) importsOf(file int32, name string) []outline.Import {
	if file != r.file {
		r.consult(importKey(r.files[file].File, name))
	}
	return r.files[file].imports()[name]
}

// findImported finds a name among a file's imports. The result is unknown only if no import brings the name in.
func (r *resolver) findImported(file int32, name string) value {
	first, rest, _ := strings.Cut(name, ".")
	imports := r.importsOf(file, first)
	if len(imports) == 0 {
		return value{}
	}
	for _, i := range imports {
		var v value
		switch {
		case r.files[file].findModule == nil:
			v = r.findQualified(file, i.Module+"."+i.Name+"."+rest)
		case i.As == "":
			v = r.importedModule(file, first)
		default:
			v = r.importedValue(file, i)
		}
		if v.found() {
			return v
		}
	}
	return value{kind: external, name: name, from: Place{file, 0}}
}

// findQualified finds a name by its full path through namespaces, or else by its path from the file's own namespace.
func (r *resolver) findQualified(file int32, name string) value {
	u := &r.files[file]
	name = strings.TrimRight(name, ".")
	v := r.findInScope(u, u.root(), name)
	if v.found() || u.family == phpFamily { // PHP's imports are always absolute
		return v
	}
	return r.findInNamespaces(u, u.root(), u.Package, name)
}

// importedValue is what an import brings in, in a language whose imports name files.
func (r *resolver) importedValue(file int32, i outline.Import) value {
	whole := r.importedModule(file, i.Module)
	if i.Name == "" || i.Name == "*" || i.Name == "self" {
		return whole
	}
	member := r.member(whole, i.Name, false)
	if !member.found() && i.Name == "default" { // a CommonJS module is its own default export
		return whole
	}
	return member
}

// importedModule finds a module by the name that one of a file's imports gives.
func (r *resolver) importedModule(file int32, name string) value {
	return memoize(r.moduleCache, nameIn{Place{File: file}, name}, func() value {
		if v := r.files[file].findModule(r, file, name); v.found() {
			return v
		}
		return value{kind: external}
	})
}

// findThroughWildcards finds a name in the modules and namespaces of which a file imports everything.
func (r *resolver) findThroughWildcards(file int32, name string) value {
	for _, i := range r.importsOf(file, "*") {
		var v value
		if r.files[file].findModule == nil {
			v = r.findQualified(file, i.Module+"."+name)
		} else {
			v = r.member(r.importedModule(file, i.Module), name, false)
		}
		if v.found() && v.kind != list {
			return v.withDoubt(viaWildcard)
		}
	}
	return value{}
}

// importTarget finds the file or definition that one of the resolved file's imports depends on.
func (r *resolver) importTarget(i outline.Import) value {
	u := r.current()
	switch {
	case !u.isCode(): // a manifest's dependency
		return r.namedValue(r.findService(r.file, i.Module, path.Base(u.Path)))
	case u.findModule == nil:
		return r.namespaceImportTarget(i)
	}

	v := r.importedValue(r.file, i)
	if v.kind != named && v.kind != module {
		v = r.importedModule(r.file, i.Module)
	}
	if v.kind == module && u.sharing == inFolder {
		v.defs = r.goPackageFiles(v.name)
	}
	if v.kind == module && len(v.defs) > 0 {
		return value{kind: named, defs: v.defs[:1]}
	}
	return v
}

// namespaceImportTarget tries the imported member, then a file of the module's name, then a type of that name.
func (r *resolver) namespaceImportTarget(i outline.Import) value {
	if i.Name != "*" {
		if v := r.findQualified(r.file, i.Module+"."+i.Name); v.found() {
			return v
		}
	}
	if v := r.includedFile(i.Module); v.found() {
		return v
	}
	return r.findQualified(r.file, i.Module)
}
