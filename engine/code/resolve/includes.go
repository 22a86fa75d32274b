package resolve

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// includedFile finds the file that an #include or require names: beside the resolved file, or else by the end of its path.
func (r *resolver) includedFile(included string) value {
	u := r.current()
	if u.family != cFamily && u.family != rubyFamily && u.family != phpFamily {
		return value{}
	}
	extension := path.Ext(included)
	stem := strings.TrimSuffix(included, extension)
	fits := func(file *outline.Def) bool {
		return file != &u.Defs[0] && path.Ext(file.Name) == cmp.Or(extension, ".rb")
	}

	beside := r.moduleAt(r.file, path.Join(path.Dir(u.Path), stem))
	if files := r.filter(beside.defs, fits); files != nil {
		return r.namedValue(files)
	}
	elsewhere := r.modulesEndingIn(r.file, strings.TrimLeft(path.Clean(stem), "./"))
	return r.namedValue(r.filter(elsewhere, fits))
}

// isHiddenInC reports whether a definition is a macro or is static, and is in a source file that another does not include.
func (r *resolver) isHiddenInC(at Place, from *unit) bool {
	home := &r.files[at.File]
	def := r.def(at)
	inSourceFile := strings.HasPrefix(path.Ext(home.Path), ".c")
	linkable := def.Kind != outline.Macro && isPublic(def)
	if home == from || !inSourceFile || linkable {
		return false
	}
	if from != r.current() { // no key would log a look at another file's includes
		return true
	}
	return !slices.ContainsFunc(from.Imports, func(i outline.Import) bool { return path.Base(i.Module) == home.Defs[0].Name })
}
