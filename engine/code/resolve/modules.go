package resolve

import (
	"iter"
	"path"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// moduleAt finds the files, in the language of another, that have some path once their extension is taken off.
func (r *resolver) moduleAt(from int32, modulePath string) value {
	u := &r.files[from]
	files := r.lookup(u.key(byModule, modulePath))
	if len(files) == 0 {
		return value{}
	}
	// a/__init__.py comes before a.py, a.ts before a.d.ts, and lib.rs before main.rs. The importing file comes before all that are left.
	files = r.prefer(files, func(file *outline.Def) bool { return strings.HasPrefix(file.Name, "__init__.") })
	files = r.prefer(files, func(file *outline.Def) bool { return !strings.Contains(file.Name, ".d.") && file.Name != "main.rs" })
	files = r.prefer(files, func(file *outline.Def) bool { return file == &u.Defs[0] })
	return value{kind: module, defs: files, name: modulePath, from: Place{File: from}}
}

// moduleOrFolder is moduleAt, but takes a path that no file has for a folder, whose members are the modules in it.
func (r *resolver) moduleOrFolder(from int32, modulePath string) value {
	if v := r.moduleAt(from, modulePath); v.found() {
		return v
	}
	return value{kind: module, name: modulePath, from: Place{File: from}}
}

// modulesEndingIn finds the files whose module path has some ending.
func (r *resolver) modulesEndingIn(from int32, end string) []Place {
	u := &r.files[from]
	candidates := r.lookup(u.key(byPathEnd, lastTwoParts(end)))
	return slices.DeleteFunc(candidates, func(at Place) bool {
		return !strings.HasSuffix("/"+u.modulePath(r.files[at.File].Path), "/"+end)
	})
}

// moduleMember finds what a module exports, or a module within its folder.
func (r *resolver) moduleMember(of value, name string) value {
	u := &r.files[of.from.File]
	if u.sharing == inFolder {
		folder := u.root().with(of.name)
		return r.namedValue(r.lookup(folder.child(name))).orExternal()
	}
	for _, file := range of.defs {
		v := memoize(r.memberCache, nameIn{file, name}, func() value { return r.findExported(file.File, name) })
		if v.found() {
			return v
		}
	}
	if u.family == jsFamily {
		return value{kind: external}
	}
	return r.moduleAt(of.from.File, path.Join(of.name, name)).orExternal()
}

// findExported finds a name that a file declares, or imports and so passes on.
func (r *resolver) findExported(file int32, name string) value {
	u := &r.files[file]
	if name == "default" {
		if defs := r.lookupUnscoped(byDefault.with(u.Path)); len(defs) > 0 {
			return r.namedValue(defs)
		}
	}
	if defs := r.lookup(u.scope.child(name)); len(defs) > 0 {
		return r.namedValue(defs)
	}
	if v := r.findImported(file, name); v.kind != unknown {
		return v
	}
	return r.findThroughWildcards(file, name)
}

// findService finds the nearest manifest, such as a go.mod, that declares a name. It gives one place or none.
func (r *resolver) findService(from int32, name, manifest string) []Place {
	services := slices.DeleteFunc(r.lookup(serviceKey(name)), func(at Place) bool {
		return path.Base(r.files[at.File].Path) != manifest
	})
	services = r.nearest(from, services)
	return services[:min(1, len(services))]
}

// serviceFolder is the folder of the manifest that findService finds.
func (r *resolver) serviceFolder(from int32, name, manifest string) (folder string, found bool) {
	services := r.findService(from, name, manifest)
	if len(services) == 0 {
		return "", false
	}
	return path.Dir(r.files[services[0].File].Path), true
}

// foldersAbove yields the folder of a file, and each one above it in its repository.
func foldersAbove(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for folder := path.Dir(file); folder != ".."; folder = path.Dir(folder) {
			if !yield(folder) || folder == path.Dir(folder) {
				return
			}
		}
	}
}

// lastTwoParts is the b/c of a/b/c.
func lastTwoParts(name string) string {
	last := max(0, strings.LastIndex(name, "/"))
	return name[strings.LastIndex(name[:last], "/")+1:]
}
