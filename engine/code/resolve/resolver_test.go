package resolve_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"mesh/engine/code/golang"
	"mesh/engine/code/outline"
	"mesh/engine/code/resolve"
)

func qualified(f *outline.File, at int32) string {
	def := f.Defs[at]
	name := strings.TrimPrefix(def.Owner+"."+def.Name, ".")
	if def.Parent > 0 {
		return qualified(f, def.Parent) + "." + name
	}
	return name
}

// describe gives each edge as "from kind path:to confidence", with a ? after an ambiguous one's kind.
func describe(files []*outline.File) (lines []string) {
	program := resolve.NewProgram(files)
	for i, f := range files {
		edges := program.Resolve(int32(i), f.Refs).Edges
		for _, e := range edges {
			kind, to := []string{"calls", "uses", "has", "inherits", "includes"}[e.Kind], "many:"+e.Name
			if e.Ambiguous {
				kind += "?"
			}
			if e.File >= 0 {
				to = files[e.File].Path + ":" + qualified(files[e.File], e.To)
			}
			lines = append(lines, fmt.Sprintf("%s %s %s %d ", qualified(f, e.From), kind, to, e.Confidence))
		}
	}
	return lines
}

// Each archive begins with the starts of edges that its files must give, or after a ! must not.
func TestEdges(t *testing.T) {
	archives, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range archives {
		t.Run(entry.Name(), func(t *testing.T) {
			archive, err := txtar.ParseFile(filepath.Join("testdata", entry.Name()))
			if err != nil {
				t.Fatal(err)
			}
			var files []*outline.File
			for _, f := range archive.Files {
				files = append(files, parserFor(f.Name)(f.Name, f.Data))
			}
			edges := describe(files)
			for line := range strings.Lines(string(archive.Comment)) {
				start, banned := strings.CutPrefix(strings.TrimSpace(line), "!")
				if slices.ContainsFunc(edges, func(e string) bool { return strings.HasPrefix(e, start+" ") }) == banned {
					t.Errorf("not so: %s", line)
				}
			}
			if t.Failed() {
				t.Log(strings.Join(edges, "\n"))
			}
		})
	}
}

func goFile(body string) *outline.File { return golang.Parse("a.go", []byte("package p\n"+body)) }

func TestOneEdgeHasEveryLine(t *testing.T) {
	f := goFile("func f(t T) {\n t.M()\n T{}.M()\n T.M(t)\n}\ntype T struct{}\nfunc (T) M() {}")
	edges := resolve.NewProgram([]*outline.File{f}).Resolve(0, f.Refs).Edges
	edges = slices.DeleteFunc(edges, func(e resolve.Edge) bool { return e.Name != "M" })
	if len(edges) != 1 || edges[0].Line != 3 || !slices.Equal(edges[0].Repeats, []int32{4, 5}) || edges[0].Confidence != 100 {
		t.Errorf("got %+v", edges)
	}
}

func TestChangedIgnoresLinesDocsAndBodies(t *testing.T) {
	before := goFile("import \"os\"\nfunc F(a int) *T { return nil }")
	if names := resolve.Changed(before, goFile("\n\nimport \"os\"\n// F is new.\nfunc F(b string) *T { return g() }")); names != nil {
		t.Errorf("got %q", names)
	}
	if resolve.Changed(before, goFile("import \"os\"\nfunc F(a int) *U { return nil }")) == nil {
		t.Error("a new result changed nothing")
	}
}

func TestACrowdOfNamesakesKeepsTheNearest(t *testing.T) {
	var files []*outline.File
	for i := range 500 {
		name := fmt.Sprintf("%03d/a.c", i)
		files = append(files, parserFor(name)(name, []byte("static void setup() {}\nint main() { setup(); }")))
	}
	edges := describe(files)
	for i := range files {
		if want := fmt.Sprintf("main calls %03d/a.c:setup 100 ", i); !slices.Contains(edges, want) {
			t.Fatalf("%q is missing", want)
		}
	}
}

func TestLongChainsEnd(t *testing.T) {
	var source strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&source, "var v%d = v%d.x\ntype T%[1]d struct{ T%[2]d }\n", i, i+1)
	}
	source.WriteString("func f(t T0) { v0.M(); t.M(); g() }\nfunc g() {}")
	if edges := describe([]*outline.File{goFile(source.String())}); !slices.Contains(edges, "f calls a.go:g 100 ") {
		t.Error("the call after the chains is lost")
	}
}

func TestANewPathInAnExtendedConfigConcernsItsImporters(t *testing.T) {
	parse := func(name, text string) *outline.File { return parserFor(name)(name, []byte(text)) }
	user := parse("app/a.ts", `import {f} from "lib"`)
	resolved := resolve.NewProgram([]*outline.File{user, parse("app/tsconfig.json", `{"extends": "../tsconfig.base"}`)}).Resolve(0, nil)

	first := parse("tsconfig.base.json", `{"compilerOptions": {"paths": {"lib": ["a"]}}}`)
	second := parse("tsconfig.base.json", `{"compilerOptions": {"paths": {"lib": ["b"]}}}`)
	for _, changed := range [][]string{resolve.Changed(nil, first), resolve.Changed(first, second)} {
		if !slices.ContainsFunc(changed, func(name string) bool { return slices.Contains(resolved.Consulted, name) }) {
			t.Errorf("none of %q was consulted", changed)
		}
	}
}
