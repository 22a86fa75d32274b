package resolve

import (
	"path"
	"strings"
)

// pythonModule finds the module of an import such as a.b or ..a.
func (r *resolver) pythonModule(from int32, imported string) value {
	u := &r.files[from]
	name := strings.TrimLeft(imported, ".")
	relative := strings.ReplaceAll(name, ".", "/")
	if dots := len(imported) - len(name); dots > 0 {
		up := strings.Repeat("../", dots-1)
		return r.moduleOrFolder(from, path.Join(path.Dir(u.Path), up, relative))
	}

	var found []Place
	for _, at := range r.modulesEndingIn(from, relative) {
		if r.isOnPythonPath(from, r.files[at.File].Path, relative) {
			found = append(found, at)
		}
	}
	if found == nil {
		return r.moduleOrFolder(from, relative) // a package needs no __init__.py
	}
	nearest := r.nearest(from, found)[0]
	return r.moduleAt(from, u.modulePath(r.files[nearest.File].Path))
}

// isOnPythonPath judges whether an absolute import can reach a file whose module path ends in relative.
// The real import path is set at run time, so this goes by the usual layouts.
func (r *resolver) isOnPythonPath(from int32, file, relative string) bool {
	u := &r.files[from]
	root := path.Clean(strings.TrimSuffix(u.modulePath(file), relative))
	if root == "." {
		return true
	}

	// A module outside any package can be imported only from nearby, unless a manifest publishes it.
	inPackage := strings.Contains(relative, "/") || strings.HasPrefix(path.Base(file), "__init__.")
	nearby := strings.HasPrefix(u.Path, root+"/") || path.Base(root) == "src" || path.Base(root) == "lib"
	if !inPackage && !nearby && len(r.lookup(serviceKey(relative))) == 0 {
		return false
	}
	rootIsPackage := r.moduleAt(from, root).found()
	return !rootIsPackage
}
