package resolve

import (
	"path"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// javaScriptModule finds the module of an import by a relative path, a path alias or a package of the project.
func (r *resolver) javaScriptModule(from int32, imported string) value {
	u := &r.files[from]
	if strings.HasPrefix(imported, ".") {
		return r.javaScriptModuleIn(from, []string{path.Dir(u.Path)}, imported)
	}
	if v := r.configuredModule(from, imported); v.found() {
		return v
	}
	if strings.HasPrefix(imported, "#") {
		for folder := range foldersAbove(u.Path) {
			if v := r.packageEntry(from, folder, imported); v.found() {
				return v
			}
		}
	}

	name, rest := cutPackage(imported)
	if folder, found := r.serviceFolder(from, name, "package.json"); found {
		if v := r.packageEntry(from, folder, strings.TrimSuffix("./"+rest, "/")); v.found() {
			return v
		}
		return r.javaScriptModuleIn(from, []string{folder + "/src", folder, folder + "/lib", folder + "/source"}, rest)
	}

	if !slices.Contains([]string{"@", "~", "#"}, name) {
		if rest == "" && name != "$lib" { // a library
			return value{}
		}
		rest = strings.TrimLeft(imported, "@~#$")
	}
	// A bundler's aliases are set in code, so the usual ones are tried.
	var folders []string
	for folder := range foldersAbove(u.Path) {
		folders = append(folders, folder, folder+"/src")
	}
	return r.javaScriptModuleIn(from, folders, rest).withDoubt(viaWildcard)
}

// cutPackage splits an import into a package's name, which may have a scope, and a path within it.
func cutPackage(imported string) (name, rest string) {
	name, rest, _ = strings.Cut(imported, "/")
	if len(name) > 1 && name[0] == '@' {
		inScope, after, _ := strings.Cut(rest, "/")
		return name + "/" + inScope, after
	}
	return name, rest
}

// packageEntry finds a module by the exports or imports of the package.json in a folder.
// Those often name what is built, so the source of each is tried first.
func (r *resolver) packageEntry(from int32, folder, name string) value {
	for _, target := range mapped(r.mappingsIn(path.Join(folder, "package.json"), outline.Path), name) {
		if source, isBuilt := withoutBuildFolders(target); isBuilt {
			if v := r.javaScriptModuleIn(from, []string{folder + "/src", folder + "/source"}, source); v.found() {
				return v
			}
		}
		if v := r.javaScriptModuleIn(from, []string{folder}, target); v.found() {
			return v
		}
	}
	return value{}
}

// withoutBuildFolders turns ./dist/esm/a.js into a.js.
func withoutBuildFolders(target string) (rest string, found bool) {
	rest = path.Clean(target)
	for _, folder := range []string{"dist/", "build/", "out/", "lib/", "esm/", "es/", "cjs/", "types/", "src/"} {
		rest = strings.TrimPrefix(rest, folder)
	}
	return rest, rest != path.Clean(target)
}

// javaScriptModuleIn tries a path in each folder. The path may spell out an extension or an index file.
func (r *resolver) javaScriptModuleIn(from int32, folders []string, relative string) value {
	for _, folder := range folders {
		full := path.Join(folder, relative)
		if v := r.moduleAt(from, full); v.found() {
			return v
		}

		others := []string{full + ".vue", full + "/index.vue"}
		extension := path.Ext(full)
		if strings.Contains(extension, "js") || strings.Contains(extension, "ts") || path.Base(full) == "index" {
			others = slices.Insert(others, 0, r.files[from].modulePath(full))
		}
		for _, other := range others {
			if v := r.moduleAt(from, other); v.found() {
				return v
			}
		}
	}
	return value{}
}

// isStore reports whether a value is a variable that a library has made from an object of functions, as Zustand, Pinia and Redux do.
// Those functions are the variable's members. Only its name tells it from any other value of a library's.
func (r *resolver) isStore(v value) bool {
	if v.kind != named || r.files[v.defs[0].File].family != jsFamily {
		return false
	}
	def := r.def(v.defs[0])
	name := strings.ToLower(def.Name)
	isNamedSo := strings.HasPrefix(name, "use") || strings.HasSuffix(name, "store") || strings.HasSuffix(name, "slice")
	return def.Kind == outline.Variable && isNamedSo && !r.deref(v).found()
}

// storeMember finds the members through which a store's own are reached.
func (r *resolver) storeMember(of value, name string) value {
	isWayIn := name == "getState" || name == "actions" || name == "selectors"
	switch {
	case !isWayIn || !r.isStore(of):
		return value{}
	case name == "getState":
		return functionReturning(instanceOf(of.defs))
	}
	return instanceOf(of.defs)
}
