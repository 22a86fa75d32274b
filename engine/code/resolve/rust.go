package resolve

import (
	"path"
	"strings"

	"mesh/engine/code/outline"
)

func isRustPathKeyword(name string) bool { return name == "crate" || name == "self" || name == "super" }

// rustModule follows the path of a `use`, which may also end in a type or an inline module.
func (r *resolver) rustModule(from int32, imported string) value {
	e := expression{resolver: r, scope: Place{from, 0}, rest: dotted(imported), inBody: true}
	first, _, _ := strings.Cut(e.rest, ".")
	if !isRustPathKeyword(first) {
		// In `use a::a`, the first a is the module or crate, and not the name that is imported.
		if start := r.rustModuleOrCrate(from, first); start.found() {
			e.rest = e.rest[len(first):]
			return e.applySteps(start)
		}
	}
	return e.chain()
}

// rustKeywordModule finds the module that crate, self or super means.
func (r *resolver) rustKeywordModule(at Place, keyword string) value {
	if keyword == "crate" {
		return r.rustCrateRoot(at.File)
	}
	u := &r.files[at.File]
	here := u.modulePath(u.Path)
	if keyword == "super" && !r.inInlineModule(at) {
		return r.moduleOrFolder(at.File, path.Dir(here))
	}
	return r.moduleOrFolder(at.File, here)
}

func (r *resolver) inInlineModule(at Place) bool {
	for ; at.Def > 0; at = r.parent(at) {
		if r.def(at).Kind == outline.Namespace {
			return true
		}
	}
	return false
}

// rustCrateRoot finds the nearest lib.rs or main.rs above a file.
func (r *resolver) rustCrateRoot(from int32) value {
	isRoot := func(file *outline.Def) bool { return file.Name == "lib.rs" || file.Name == "main.rs" }
	file := r.files[from].Path
	for folder := range foldersAbove(file) {
		if v := r.moduleAt(from, folder); r.contains(v.defs, isRoot) {
			return v
		}
	}
	return r.moduleOrFolder(from, path.Dir(file))
}

// rustModuleOrCrate finds a module below a file, or else a crate of the project.
func (r *resolver) rustModuleOrCrate(from int32, name string) value {
	u := &r.files[from]
	if v := r.moduleAt(from, path.Join(u.modulePath(u.Path), name)); v.found() {
		return v
	}
	if folder, found := r.serviceFolder(from, name, "Cargo.toml"); found {
		return r.moduleAt(from, path.Join(folder, "src"))
	}
	return value{}
}

// rustMember looks in an inline module, or in the file that `mod a;` stands for.
func (r *resolver) rustMember(mod Place, name string) value {
	if defs := r.lookup(r.keyOf(mod).child(name)); len(defs) > 0 {
		return r.namedValue(defs)
	}
	if file := r.rustModuleOrCrate(mod.File, r.def(mod).Name); file.found() {
		return r.moduleMember(file, name)
	}
	return value{}
}

// declaredFile gives the file that Rust's `mod a;` stands for, and any other value as it is.
func (r *resolver) declaredFile(v value) value {
	if r.current().family != rustFamily || len(v.defs) == 0 || r.def(v.defs[0]).Kind != outline.Namespace {
		return v
	}
	if file := r.rustModuleOrCrate(v.defs[0].File, r.def(v.defs[0]).Name); file.found() {
		return file
	}
	return v
}

// guessRustMacro finds a macro by its name alone, since #[macro_use] brings macros in without an import.
func (r *resolver) guessRustMacro(name string) value {
	defs := r.lookupUnscoped(r.current().key(byName, name))
	macros := r.filter(defs, func(def *outline.Def) bool { return def.Kind == outline.Macro })
	if macros == nil || isBuiltInMember(name) {
		return value{}
	}
	return r.namedValue(macros).withDoubt(viaGuess)
}
