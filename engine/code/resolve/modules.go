package resolve

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// upFrom yields the folder of a file, and each above it in its repository.
func upFrom(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for folder := path.Dir(file); folder != ".." && yield(folder) && folder != path.Dir(folder); {
			folder = path.Dir(folder)
		}
	}
}

func (r *resolver) pythonModule(from int32, imported string) value {
	name := strings.TrimLeft(imported, ".")
	relative, u := strings.ReplaceAll(name, ".", "/"), &r.files[from]
	if dots := len(imported) - len(name); dots > 0 {
		return r.folderOrModule(from, path.Join(path.Dir(u.Path), strings.Repeat("../", dots-1), relative))
	}
	var found []Place
	for _, at := range r.endingIn(from, relative) {
		// A folder is on the import path only if it is no package, and a lone file is found only from nearby.
		file := r.files[at.File].Path
		root := path.Clean(strings.TrimSuffix(u.modulePath(file), relative))
		nearby := root == "." || strings.HasPrefix(u.Path, root+"/") || path.Base(root) == "src" || path.Base(root) == "lib"
		lone := relative == name && !strings.HasPrefix(path.Base(file), "__init__.")
		if (nearby || !lone) && (root == "." || !r.moduleAt(from, root).found()) {
			found = append(found, at)
		}
	}
	if found != nil {
		return r.moduleAt(from, u.modulePath(r.files[r.nearest(from, found)[0].File].Path))
	}
	return r.folderOrModule(from, relative) // a package needs no __init__.py
}

// folderOrModule takes a path that no file has for a folder, whose members are then the modules in it.
func (r *resolver) folderOrModule(from int32, at string) value {
	if v := r.moduleAt(from, at); v.found() {
		return v
	}
	return value{sort: module, path: at, from: Place{File: from}}
}

// endingIn finds the files whose module path ends in another.
func (r *resolver) endingIn(from int32, end string) []Place {
	u := &r.files[from]
	return slices.DeleteFunc(r.lookup(u.key(byStem, lastTwo(end))), func(at Place) bool {
		return !strings.HasSuffix("/"+u.modulePath(r.files[at.File].Path), "/"+end)
	})
}

// lastTwo is the end of a path, from the folder that holds it.
func lastTwo(name string) string {
	return name[strings.LastIndex(name[:max(0, strings.LastIndex(name, "/"))], "/")+1:]
}

func (r *resolver) scriptModule(from int32, imported string) value {
	u := &r.files[from]
	try := func(folders []string, rest string) (v value) {
		for _, folder := range folders {
			at := path.Join(folder, rest)
			if v = r.moduleAt(from, at); v.found() {
				break
			}
			if ext := path.Ext(at); strings.Contains(ext, "js") || strings.Contains(ext, "ts") || path.Base(at) == "index" {
				if v = r.moduleAt(from, u.modulePath(at)); v.found() {
					break
				}
			}
		}
		return v
	}
	if strings.HasPrefix(imported, ".") {
		return try([]string{path.Dir(u.Path)}, imported)
	}
	name, rest, _ := strings.Cut(imported, "/")
	aliased := name == "@" || name == "~" || name == "#"
	if !aliased && strings.HasPrefix(name, "@") {
		var second string
		second, rest, _ = strings.Cut(rest, "/")
		name += "/" + second
	}
	if folder, found := r.serviceFolder(from, name, "package.json"); found {
		return try([]string{folder + "/src", folder, folder + "/lib", folder + "/source"}, rest)
	}
	if !aliased && rest == "" {
		return value{}
	}
	if !aliased {
		rest = strings.TrimLeft(imported, "@~#")
	}
	// Path aliases and base folders are set in files that are not read, so the usual ones are tried.
	var folders []string
	for folder := range upFrom(u.Path) {
		folders = append(folders, folder, folder+"/src")
	}
	return try(folders, rest).doubted(viaWildcard)
}

// includedFile finds a file by the end of its path, as #include and require do.
func (r *resolver) includedFile(included string) value {
	u := &r.files[r.file]
	if u.family != "c" && u.family != "ruby" && u.family != "php" {
		return value{}
	}
	ext := path.Ext(included)
	stem := strings.TrimSuffix(included, ext)
	files := r.moduleAt(r.file, path.Join(path.Dir(u.Path), stem)).defs
	fits := func(def *outline.Def) bool {
		return def != &u.Defs[0] && path.Ext(def.Name) == cmp.Or(ext, ".rb")
	}
	if files = r.only(files, fits); files == nil {
		files = r.only(r.endingIn(r.file, strings.TrimLeft(path.Clean(stem), "./")), fits)
	}
	return r.naming(files)
}
