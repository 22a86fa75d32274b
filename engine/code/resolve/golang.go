package resolve

import (
	"maps"
	"path"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// goPackage finds an import's folder, by the longest module path that the import begins with.
func (r *resolver) goPackage(from int32, imported string) value {
	for prefix := range foldersAbove(imported + "/file") {
		name := prefix
		rest := strings.TrimPrefix(imported, prefix)
		if prefix == "." { // imports of the standard library leave out its module's name
			name = "std"
			rest = imported
		}
		if folder, found := r.serviceFolder(from, name, "go.mod"); found {
			return value{kind: module, name: path.Join(folder, rest), from: Place{File: from}}
		}
	}
	return value{}
}

// goPackageFiles gives files of a package, of which the first stands for it.
func (r *resolver) goPackageFiles(folder string) []Place {
	u := r.current()
	// Likely names are tried first, so that a new file in a package seldom makes its importers resolve again.
	for _, stem := range []string{"doc", path.Base(folder)} {
		if files := r.lookup(u.key(byModule, path.Join(folder, stem))); files != nil {
			return files
		}
	}
	files := r.lookup(u.root().with(folder) ^ byFolder)
	return r.prefer(files, func(file *outline.Def) bool { return !strings.HasSuffix(file.Name, "_test.go") })
}

// goPackageNamed finds an imported package whose name is not that of its folder.
func (r *resolver) goPackageNamed(file int32, name string) value {
	if file != r.file {
		r.consult(importKey(r.files[file].File, ""))
	}
	packages := memoize(r.packageCache, file, func() map[string]value { return r.importedGoPackages(file) })
	return packages[name]
}

// importedGoPackages gives the project's packages that a file imports, by the names that they declare.
func (r *resolver) importedGoPackages(file int32) map[string]value {
	packages := map[string]value{}
	imports := r.files[file].imports()
	for _, as := range slices.Sorted(maps.Keys(imports)) {
		imported := r.importedModule(file, imports[as][0].Module)
		if !imported.found() {
			continue
		}
		if files := r.goPackageFiles(imported.name); len(files) > 0 {
			packages[r.files[files[0].File].Package] = imported
		}
	}
	return packages
}

// isVisibleInGo reports whether a definition is exported, or is in the resolved file's package.
func (r *resolver) isVisibleInGo(at Place) bool {
	return isPublic(r.def(at)) || r.files[at.File].scope == r.current().scope
}

// linkGoInterfaces links a method, and its type, to each interface that has the method and that the type satisfies.
func (r *resolver) linkGoInterfaces(method Place, types []Place) {
	typ := types[0]
	for _, wanted := range r.lookupUnscoped(signatureKey(r.def(method))) {
		if !r.isVisibleInGo(wanted) {
			continue
		}
		iface := r.parent(wanted)
		satisfied := memoize(r.satisfiesCache, [2]Place{typ, iface}, func() bool { return r.satisfies(types, iface) })
		if !satisfied {
			continue
		}

		r.link(r.inheritanceEdge(method), value{kind: named, defs: []Place{wanted}, doubt: viaSignature})
		if typ.File == r.file {
			target := r.namedValue(r.lookup(r.keyOf(iface)))
			r.link(r.inheritanceEdge(typ), target.withDoubt(viaSignature))
		}
	}
}

// satisfies reports whether a type has every method of an interface. What either embeds from outside the project is taken to fit.
func (r *resolver) satisfies(types []Place, iface Place) bool {
	variants := r.lookup(r.keyOf(iface))
	if !r.hasMethodsOf(types, variants[0]) {
		return false
	}
	for _, embedded := range r.ancestors(variants) {
		if embedded.kind == instance && !r.hasMethodsOf(types, embedded.defs[0]) {
			return false
		}
	}
	return true
}

// hasMethodsOf reports whether a type has the methods that an interface itself declares.
func (r *resolver) hasMethodsOf(types []Place, iface Place) bool {
	if r.def(iface).Kind != outline.Interface {
		return true
	}
	r.consult(byMethods ^ r.keyOf(iface))
	defs := r.files[iface.File].Defs
	for i := int(iface.Def) + 1; i < len(defs) && defs[i].Parent == iface.Def; i++ {
		wanted := &defs[i]
		method := r.memberOrInherited(types, wanted.Name)
		matches := method.kind == named && signatureKey(r.def(method.defs[0])) == signatureKey(wanted)
		if !matches && method.kind != external {
			return false
		}
	}
	return true
}
