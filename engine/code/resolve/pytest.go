package resolve

import (
	"path"
	"strings"

	"mesh/engine/code/outline"
)

func isFixture(def *outline.Def) bool { return def.Flags&outline.Fixture != 0 }

func isPytestFile(file string) bool {
	return strings.HasPrefix(path.Base(file), "test_") || strings.HasSuffix(file, "_test.py")
}

// findFixture finds the fixture that a function asks for: in its class, in its file, in each conftest.py above, and then in plug-ins.
func (r *resolver) findFixture(user Place, name string) value {
	fixtureIn := func(v value) value {
		// A fixture that asks for its own name overrides one further out.
		return r.namedValue(r.filter(v.defs, func(def *outline.Def) bool { return isFixture(def) && def != r.def(user) }))
	}
	if class := r.this(user); class.kind == instance {
		if v := fixtureIn(r.memberOrInherited(class.defs, name)); v.found() {
			return v
		}
	}
	for _, file := range r.fixtureFiles(user.File) {
		if v := fixtureIn(r.findExported(file, name)); v.found() {
			return v
		}
	}
	return r.guess(name, func(at Place) bool {
		file := r.files[at.File].Path
		return isFixture(r.def(at)) && !isPytestFile(file) && path.Base(file) != "conftest.py"
	})
}

// fixtureFiles lists a file and each conftest.py above it, the nearest first.
func (r *resolver) fixtureFiles(file int32) []int32 {
	files := []int32{file}
	for folder := range foldersAbove(r.files[file].Path) {
		for _, conftest := range r.moduleAt(file, path.Join(folder, "conftest")).defs {
			files = append(files, conftest.File)
		}
	}
	return files
}

// linkAutouseFixtures links a file of tests to the fixtures that run for them unasked.
func (r *resolver) linkAutouseFixtures() {
	if u := r.current(); u.family != pythonFamily || !isPytestFile(u.Path) {
		return
	}
	for _, file := range r.fixtureFiles(r.file) {
		for _, fixture := range r.lookupUnscoped(byAutouse.with(r.files[file].Path)) {
			r.link(Edge{Line: 1, Kind: outline.Uses}, r.namedValue([]Place{fixture}))
		}
	}
}
