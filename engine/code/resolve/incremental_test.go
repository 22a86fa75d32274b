package resolve_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"mesh/engine/code/outline"
	"mesh/engine/code/resolve"
)

// world makes random files of one language, from so few names that they keep meeting.
type world struct {
	*rand.Rand
	language, manifest string
	paths, packages    []string
	modules            []string
}

var seeds = flag.Int("seeds", 40, "how many histories the property test tries for each language")

var worlds = []world{
	{
		language: "Go", manifest: "go.mod", paths: []string{"a/a.go", "a/x.go", "a/x_test.go", "b/doc.go", "b/y.go", "b/z.go", "../r/a/a.go"},
		packages: []string{"a", "a", "a", "B", "main"}, modules: []string{"m/a", "m/b", "n/a", "fmt"},
	},
	{
		language: "Python", paths: []string{"a/__init__.py", "a/b.py", "a/A.py", "b.py", "src/b/a.py", "src/b/__init__.py", "../r/a/b.py"},
		modules: []string{"a", "a.b", "b", "b.a", ".", ".b", "..b"},
	},
	{
		language: "TypeScript", manifest: "package.json", paths: []string{"a.ts", "a.d.ts", "b/index.ts", "b/a.ts", "src/index.ts", "src/a.ts"},
		modules: []string{"./a", "./b", "../a.js", "m", "n/a", "@/a"},
	},
	{
		language: "Rust", manifest: "Cargo.toml", paths: []string{"src/lib.rs", "src/main.rs", "src/a.rs", "src/a/b.rs", "src/b/mod.rs", "../r/src/lib.rs"},
		modules: []string{"crate", "crate::a", "super", "self::b", "m", "n::a", "a::A"},
	},
	{language: "Java", paths: []string{"A.java", "B.java", "a/A.java", "a/B.java", "b/C.java"}, packages: []string{"", "a", "a.b"}, modules: []string{"a", "a.b", "a.A"}},
	{language: "Kotlin", paths: []string{"A.kt", "B.kt", "a/A.kt", "a/B.kt", "b/C.kt"}, packages: []string{"", "a", "a.b"}, modules: []string{"a", "a.b", "a.A"}},
	{language: "C++", paths: []string{"a.h", "a.cc", "b.cc", "a/b.h", "b/b.h"}, modules: []string{"a.h", "b.h", "b.cc", "a", "a::b"}},
	{language: "Ruby", paths: []string{"a.rb", "b.rb", "lib/a.rb", "lib/a/b.rb"}, modules: []string{"a", "a/b", "./b"}},
}

func pick[T any](w world, from ...T) T { return from[w.IntN(len(from))] }

func (w world) name() string { return pick(w, "a", "b", "A", "B", "f") }

func (w world) expr() outline.Expr {
	parts := []string{pick(w, w.name(), w.name(), w.name(), w.name(), "this", "super", "?", "[A()]", "{a:B(),:A()}")}
	for range w.IntN(4) {
		parts = append(parts, pick(w, "."+w.name(), "."+w.name(), "()", "()", "[]", "#1"))
	}
	return outline.Expr(strings.Join(parts, ""))
}

func (w world) def(among int) outline.Def {
	def := outline.Def{
		Name: w.name(), Parent: int32(pick(w, 0, w.IntN(among), among-1)), Flags: outline.Flags(w.IntN(16)), Line: w.Int32N(99),
		Owner: pick(w, "", "", "", w.name()),
		Type:  pick(w, "", w.expr(), outline.Expr(w.name()+"()"), "A(),B();x"),
		Kind: pick(w, outline.Class, outline.Class, outline.Interface, outline.Alias, outline.Namespace, outline.Function,
			outline.Method, outline.Method, outline.Field, outline.Variable, outline.Macro, outline.Route),
	}
	for def.Kind.IsType() && w.IntN(2) == 0 {
		def.Bases = append(def.Bases, pick(w, outline.Expr(w.name()), w.expr()))
	}
	return def
}

func (w world) anImport() outline.Import {
	return outline.Import{Module: pick(w, w.modules...), Name: pick(w, "", "", "*", "default", w.name()), As: pick(w, "", w.name(), w.name())}
}

func (w world) file(name string) *outline.File {
	f := &outline.File{Path: name, Defs: []outline.Def{{Name: path.Base(name), Kind: outline.Module}}}
	if path.Base(name) == w.manifest {
		f.Defs = append(f.Defs, outline.Def{Name: pick(w, "m", "m", "n"), Kind: outline.Service})
		f.Imports = []outline.Import{{Module: "n"}}
		return f
	}
	if f.Language = w.language; w.packages != nil {
		f.Package = pick(w, w.packages...)
	}
	for range w.IntN(8) {
		f.Defs = append(f.Defs, w.def(len(f.Defs)))
	}
	for range w.IntN(4) {
		f.Imports = append(f.Imports, w.anImport())
	}
	for line := range int32(w.IntN(8)) {
		target := pick(w, outline.Expr(w.name()), w.expr()+outline.Expr("."+w.name()))
		f.Refs = append(f.Refs, outline.Ref{From: w.Int32N(int32(len(f.Defs))), Line: line, Kind: pick(w, outline.Calls, outline.Uses), Target: target})
	}
	return f
}

// edit gives a file's next version, which is nil if it is removed.
func (w world) edit(name string, old *outline.File) *outline.File {
	if old == nil || len(old.Defs) == 1 || old.Language == "" && w.IntN(3) > 0 {
		return w.file(name)
	}
	f := *old
	f.Defs, f.Imports = slices.Clone(f.Defs), slices.Clone(f.Imports)
	at := 1 + w.IntN(len(f.Defs)-1)
	def, fresh := &f.Defs[at], w.def(at)
	switch choice := w.IntN(11); {
	case choice == 0 || old.Language == "":
		return nil
	case choice == 1:
		def.Name = fresh.Name
	case choice == 2:
		def.Type = fresh.Type
	case choice == 3:
		def.Bases, def.Flags = fresh.Bases, fresh.Flags
	case choice == 4:
		def.Kind, def.Owner = fresh.Kind, fresh.Owner
	case choice == 5:
		def.Parent = fresh.Parent
	case choice == 6:
		f.Imports = append(f.Imports[min(1, len(f.Imports)):], w.anImport())
	case choice == 7:
		f.Package = w.file(name).Package
	case choice == 8:
		f.Defs = append(f.Defs, w.def(len(f.Defs)))
	default: // a new first definition shifts all others
		f.Defs = slices.Insert(f.Defs, 1, w.def(1))
		for i := range f.Defs {
			if f.Defs[i].Parent > 0 {
				f.Defs[i].Parent++
			}
		}
	}
	return &f
}

type resolved struct{ edges, consulted []string }

// resolveAll takes the files in a random order, and names each target in a way that outlasts shifts.
func (w world) resolveAll(byPath map[string]*outline.File) map[string]resolved {
	var files []*outline.File
	for _, name := range slices.Sorted(maps.Keys(byPath)) {
		files = append(files, byPath[name])
	}
	w.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
	program, all := resolve.NewProgram(files), map[string]resolved{}
	for i, f := range files {
		found := program.Resolve(int32(i), f.Refs)
		described := []string{fmt.Sprint(found.Unresolved)}
		for _, e := range found.Edges {
			target := ""
			if e.File >= 0 {
				target = identity(files[e.File], e.To)
			}
			e.File, e.To = 0, 0
			described = append(described, fmt.Sprint(e, target))
		}
		all[f.Path] = resolved{described, found.Consulted}
	}
	return all
}

func identity(f *outline.File, def int32) string {
	ordinal := 0
	for i := range def {
		if f.Defs[i].Kind == f.Defs[def].Kind && qualified(f, i) == qualified(f, def) {
			ordinal++
		}
	}
	return fmt.Sprintf("%s %s %s %d", f.Path, f.Defs[def].Kind, qualified(f, def), ordinal)
}

func TestIncrementalEqualsFromScratch(t *testing.T) {
	for _, w := range worlds {
		t.Run(w.language, func(t *testing.T) {
			if w.manifest != "" {
				w.paths = append(slices.Clone(w.paths), w.manifest, "../r/"+w.manifest)
			}
			var spared, reached int
			for seed := range uint64(*seeds) {
				w.Rand = rand.New(rand.NewPCG(seed, 1))
				files := map[string]*outline.File{}
				for _, name := range w.paths {
					files[name] = w.file(name)
				}
				stored := w.resolveAll(files)
				for step := range 30 {
					edited := pick(w, w.paths...)
					next := w.edit(edited, files[edited])
					changed := resolve.Changed(files[edited], next)
					if files[edited] = next; next == nil {
						delete(files, edited)
					}
					for name, fresh := range w.resolveAll(files) {
						same := slices.Equal(stored[name].edges, fresh.edges)
						switch {
						case name == edited:
							stored[name] = fresh
						case slices.ContainsFunc(stored[name].consulted, func(n string) bool { return slices.Contains(changed, n) }):
							if stored[name] = fresh; !same {
								reached++
							}
						case same:
							spared++
						default:
							t.Fatalf("seed %d, step %d: editing %s left %s with\n%q, not\n%q", seed, step, edited, name, stored[name].edges, fresh.edges)
						}
					}
				}
			}
			if reached < *seeds || spared < reached {
				t.Errorf("edits changed the edges of %d other files and spared %d, which proves little", reached, spared)
			}
		})
	}
}
