package resolve

import (
	"path"
	"strings"

	"mesh/engine/code/outline"
)

// rustModule follows a path, which may also end in a type or an inline module.
func (r *resolver) rustModule(from int32, imported string) value {
	e := expression{resolver: r, at: Place{from, 0}, rest: dotted(imported), inBody: true}
	if first, _, _ := strings.Cut(e.rest, "."); first != "crate" && first != "self" && first != "super" {
		// With `use a::a`, the first a is the module or crate.
		if v := r.rustName(from, first); v.found() {
			e.rest = e.rest[len(first):]
			return e.steps(v)
		}
	}
	return e.chain()
}

// rustStart finds the module that crate, self or super means.
func (r *resolver) rustStart(at Place, keyword string) value {
	u := &r.files[at.File]
	here := u.modulePath(u.Path)
	for ; at.Def > 0 && keyword == "super"; at.Def = r.def(at).Parent {
		if r.def(at).Kind == outline.Namespace {
			keyword = "self"
		}
	}
	switch keyword {
	case "super":
		return r.folderOrModule(at.File, path.Dir(here))
	case "crate":
		for folder := range upFrom(u.Path) {
			v := r.moduleAt(at.File, folder)
			if r.only(v.defs, func(def *outline.Def) bool { return def.Name == "lib.rs" || def.Name == "main.rs" }) != nil {
				return v
			}
		}
		return r.folderOrModule(at.File, path.Dir(u.Path))
	}
	return r.folderOrModule(at.File, here)
}

// rustName finds a module below a file, or a crate.
func (r *resolver) rustName(from int32, name string) value {
	if v := r.moduleAt(from, path.Join(r.files[from].modulePath(r.files[from].Path), name)); v.found() {
		return v
	}
	if folder, found := r.serviceFolder(from, name, "Cargo.toml"); found {
		return r.moduleAt(from, path.Join(folder, "src"))
	}
	return value{}
}

// rustMember looks in an inline module, or in the file that `mod a;` announces.
func (r *resolver) rustMember(mod Place, name string) value {
	if v := r.naming(r.lookup(r.keyOf(mod).child(name))); v.found() {
		return v
	}
	if v := r.rustName(mod.File, r.def(mod).Name); v.found() {
		return r.moduleMember(v, name)
	}
	return value{}
}
