package resolve

import "mesh/engine/code/outline"

// Dependency is an import, and the file that it names.
type Dependency struct {
	outline.Import
	File int32 // -1 for one outside the project. A Go package is one of its files
}

// Dependencies resolves a file's imports. Unlike an edge, a dependency ends at a module that only passes a name on.
func (p *Program) Dependencies(file int32) []Dependency {
	r := p.newResolver(file)
	var dependencies []Dependency
	for _, i := range r.current().Imports {
		d := Dependency{Import: i, File: -1}
		if v := r.directTarget(i); len(v.defs) > 0 && (v.kind == named || v.kind == module) {
			d.File = v.defs[0].File
		}
		dependencies = append(dependencies, d)
	}
	return dependencies
}

func (r *resolver) directTarget(i outline.Import) value {
	u := r.current()
	if u.findModule == nil || u.sharing == inFolder {
		return r.importTarget(i)
	}
	if v := r.declaredFile(r.importedValue(r.file, i)); v.kind == module && u.family != jsFamily { // as in `from package import module`
		return v
	}
	return r.declaredFile(r.importedModule(r.file, i.Module))
}
