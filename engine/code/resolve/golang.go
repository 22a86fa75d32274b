package resolve

import (
	"maps"
	"path"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// goPackage finds a folder by the longest module path that an import begins with.
func (r *resolver) goPackage(from int32, imported string) value {
	for prefix := range upFrom(imported + "/file") {
		name, rest := prefix, strings.TrimPrefix(imported, prefix)
		if prefix == "." {
			name, rest = "std", imported // the one module whose name its imports leave out
		}
		if folder, found := r.serviceFolder(from, name, "go.mod"); found {
			return value{sort: module, path: path.Join(folder, rest), from: Place{File: from}}
		}
	}
	return value{}
}

// goPackageFile picks the file that stands for a package.
func (r *resolver) goPackageFile(folder string) []Place {
	u := &r.files[r.file]
	// Trying likely names first means that adding a file to a package seldom disturbs those that import it.
	for _, stem := range []string{"doc", path.Base(folder)} {
		if files := r.lookup(u.key(byModule, path.Join(folder, stem))); files != nil {
			return files
		}
	}
	return r.prefer(r.lookup(u.root().with(folder)^byFolder), func(def *outline.Def) bool { return !strings.HasSuffix(def.Name, "_test.go") })
}

// goPackageNamed finds an imported package whose name is not that of its folder.
func (r *resolver) goPackageNamed(file int32, name string) value {
	if file != r.file {
		r.consulted[importKey(r.files[file].File, "")] = struct{}{}
	}
	return remember(r.packages, file, func() map[string]value {
		packages, imports := map[string]value{}, r.files[file].imports()
		for _, as := range slices.Sorted(maps.Keys(imports)) {
			if v := r.locate(file, imports[as][0].Module); v.found() {
				if files := r.goPackageFile(v.path); len(files) > 0 {
					packages[r.files[files[0].File].Package] = v
				}
			}
		}
		return packages
	})[name]
}
