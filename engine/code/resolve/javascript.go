package resolve

import (
	"path"
	"strings"
)

// javaScriptModule finds the module of an import by a relative path, a package of the project or a path alias.
func (r *resolver) javaScriptModule(from int32, imported string) value {
	u := &r.files[from]
	if strings.HasPrefix(imported, ".") {
		return r.javaScriptModuleIn(from, []string{path.Dir(u.Path)}, imported)
	}

	name, rest, _ := strings.Cut(imported, "/")
	isAlias := name == "@" || name == "~" || name == "#"
	if !isAlias && strings.HasPrefix(name, "@") { // @scope/package
		inScope, after, _ := strings.Cut(rest, "/")
		name += "/" + inScope
		rest = after
	}
	if folder, found := r.serviceFolder(from, name, "package.json"); found {
		return r.javaScriptModuleIn(from, []string{folder + "/src", folder, folder + "/lib", folder + "/source"}, rest)
	}

	if !isAlias {
		if rest == "" { // a library
			return value{}
		}
		rest = strings.TrimLeft(imported, "@~#")
	}
	// Path aliases and base folders are set in files that are not read, so the usual ones are tried.
	var folders []string
	for folder := range foldersAbove(u.Path) {
		folders = append(folders, folder, folder+"/src")
	}
	return r.javaScriptModuleIn(from, folders, rest).withDoubt(viaWildcard)
}

// javaScriptModuleIn tries a path in each folder. The path may spell out an extension or an index file.
func (r *resolver) javaScriptModuleIn(from int32, folders []string, relative string) value {
	for _, folder := range folders {
		full := path.Join(folder, relative)
		if v := r.moduleAt(from, full); v.found() {
			return v
		}

		extension := path.Ext(full)
		namesFile := strings.Contains(extension, "js") || strings.Contains(extension, "ts") || path.Base(full) == "index"
		if !namesFile {
			continue
		}
		if v := r.moduleAt(from, r.files[from].modulePath(full)); v.found() {
			return v
		}
	}
	return value{}
}
