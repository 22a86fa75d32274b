package resolve_test

import (
	"flag"
	"go/ast"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"mesh/engine/code/document"
	"mesh/engine/code/golang"
	"mesh/engine/code/outline"
	"mesh/engine/code/resolve"
	"mesh/engine/code/swift"
	"mesh/engine/code/syntax"
)

var (
	repository = flag.String("repo", "../../..", "the `folder` that the benchmarks read")
	mistakes   = flag.Bool("mistakes", false, "list each call that BenchmarkGoCalls finds wrong or missing")
)

// readRepository outlines the source files and manifests below -repo.
func readRepository(b *testing.B) (files []*outline.File) {
	tree := os.DirFS(*repository)
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		if parse := parserFor(name); parse != nil {
			source, err := fs.ReadFile(tree, name)
			if file := parse(name, source); file != nil {
				files = append(files, file)
			}
			return err
		}
		return nil
	})
	if err != nil {
		b.Fatal(err)
	}
	return files
}

func parserFor(name string) func(string, []byte) *outline.File {
	switch {
	case path.Ext(name) == ".go":
		return golang.Parse
	case swift.Reads(name):
		return swift.Parse
	case syntax.Reads(name):
		return syntax.Parse
	case document.Reads(name):
		return document.Parse
	}
	return nil
}

func BenchmarkNewProgram(b *testing.B) {
	files, defs := readRepository(b), 0
	for _, f := range files {
		defs += len(f.Defs)
	}
	for b.Loop() {
		resolve.NewProgram(files)
	}
	b.ReportMetric(float64(defs), "defs")
}

func BenchmarkResolve(b *testing.B) {
	files := readRepository(b)
	var lines, edges, names int
	for b.Loop() {
		lines, edges, names = 0, 0, 0
		program := resolve.NewProgram(files)
		for i, f := range files {
			found := program.Resolve(int32(i), f.Refs)
			lines, edges, names = lines+int(f.Defs[0].EndLine), edges+len(found.Edges), names+len(found.Consulted)
		}
	}
	b.ReportMetric(float64(lines), "lines")
	b.ReportMetric(float64(edges), "edges")
	b.ReportMetric(float64(names)/float64(len(files)), "names/file")
}

// call joins a caller, as its file and line, to a callee, as its folder and qualified name.
// So the variants of a function under different build constraints are one callee.
type call struct {
	file   string
	line   int
	callee string
}

// BenchmarkGoCalls compares resolved calls with those that the type checker finds in the module at -repo:
//
//	go test ./engine/code/resolve -run '^$' -bench GoCalls -repo FOLDER
//
// A call is a distinct pair of a function or method and a function or method of the repository that it calls.
// Every Calls edge counts unless it is ambiguous, whatever its confidence. The static figures leave out calls
// to an interface's method. Callers are those of the files, tests included, that build on this platform.
func BenchmarkGoCalls(b *testing.B) {
	want, checked := checkedCalls(b)
	files := readRepository(b)
	var got map[call]bool
	for b.Loop() {
		got = resolvedCalls(files, checked)
	}
	report := func(prefix string, counts func(static bool) bool) {
		found, right := agreement(got, want, counts)
		wanted, recalled := agreement(want, got, counts)
		b.ReportMetric(right/found, prefix+"precision")
		b.ReportMetric(recalled/wanted, prefix+"recall")
		b.ReportMetric(wanted, prefix+"calls")
	}
	report("", func(bool) bool { return true })
	report("static-", func(static bool) bool { return static })
	if *mistakes {
		listMissing(b, "wrong", got, want)
		listMissing(b, "missed", want, got)
	}
}

func agreement(calls, others map[call]bool, counts func(static bool) bool) (all, shared float64) {
	for c, static := range calls {
		if counts(static) {
			all++
			if _, ok := others[c]; ok {
				shared++
			}
		}
	}
	return all, shared
}

func listMissing(b *testing.B, label string, calls, others map[call]bool) {
	for c := range calls {
		if _, ok := others[c]; !ok {
			b.Logf("%s %s:%d %s", label, c.file, c.line, c.callee)
		}
	}
}

// resolvedCalls says of each call from the checked files whether it is static.
func resolvedCalls(files []*outline.File, checked map[string]bool) map[call]bool {
	calls, program := map[call]bool{}, resolve.NewProgram(files)
	for i, f := range files {
		edges := program.Resolve(int32(i), f.Refs).Edges
		for _, e := range edges {
			if from := f.Defs[e.From]; checked[f.Path] && e.Kind == outline.Calls && !e.Ambiguous && from.Kind.IsCallable() {
				if to := files[e.File].Defs[e.To]; to.Kind.IsCallable() {
					if to.Parent > 0 {
						to.Owner = files[e.File].Defs[to.Parent].Name
					}
					calls[call{f.Path, int(from.Line), path.Dir(files[e.File].Path) + " " + to.Owner + "." + to.Name}] = to.Parent == 0
				}
			}
		}
	}
	return calls
}

// checkedCalls gives the same from the type checker, and the files that it checked without error.
func checkedCalls(b *testing.B) (calls map[call]bool, checked map[string]bool) {
	root, err := filepath.Abs(*repository)
	if err != nil {
		b.Fatal(err)
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, Dir: root, Tests: true}, "./...")
	if err != nil {
		b.Fatal(err)
	}
	calls, checked = map[call]bool{}, map[string]bool{}
	for _, p := range loaded {
		place := func(node interface{ Pos() token.Pos }) (file string, line int, inside bool) {
			at := p.Fset.PositionFor(node.Pos(), false)
			if !strings.HasPrefix(at.Filename, root) { // cgo's copy of a file points back at it
				at = p.Fset.Position(node.Pos())
			}
			file, inside = strings.CutPrefix(at.Filename, root+string(filepath.Separator))
			return filepath.ToSlash(file), at.Line, inside
		}
		for _, tree := range p.Syntax {
			file, _, inside := place(tree)
			if !inside || len(p.Errors) > 0 {
				continue
			}
			checked[file] = true
			for _, decl := range tree.Decls {
				if caller, ok := decl.(*ast.FuncDecl); ok {
					_, line, _ := place(caller.Name)
					for callee := range callees(p.TypesInfo, caller) {
						if home, _, inside := place(callee); inside {
							owner, static := ownerOf(callee)
							calls[call{file, line, path.Dir(home) + " " + owner + "." + callee.Name()}] = static
						}
					}
				}
			}
		}
	}
	return calls, checked
}

func callees(info *types.Info, caller ast.Node) map[*types.Func]bool {
	found := map[*types.Func]bool{}
	for node := range ast.Preorder(caller) {
		if call, ok := node.(*ast.CallExpr); ok {
			if callee, ok := typeutil.Callee(info, call).(*types.Func); ok {
				found[callee.Origin()] = true
			}
		}
	}
	return found
}

func ownerOf(function *types.Func) (name string, static bool) {
	receiver := function.Signature().Recv()
	if receiver == nil {
		return "", true
	}
	owner := types.Unalias(receiver.Type())
	if pointer, ok := owner.(*types.Pointer); ok {
		owner = types.Unalias(pointer.Elem())
	}
	if named, ok := owner.(*types.Named); ok {
		name = named.Obj().Name()
	}
	return name, !types.IsInterface(owner)
}
