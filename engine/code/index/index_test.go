package index

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"mesh/engine/git"
)

// tree is a scratch repository.
type tree struct {
	*testing.T
	repo *git.Repo
	home string
}

func newTree(t *testing.T) tree {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	w := tree{T: t, repo: &git.Repo{Root: t.TempDir()}, home: t.TempDir()}
	w.git("init", "--quiet")
	var err error
	w.repo, err = git.Discover(t.Context(), w.repo.Root)
	w.check(err)
	return w
}

func (w tree) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w tree) path(name string) string { return filepath.Join(w.repo.Root, name) }

func (w tree) git(args ...string) {
	w.Helper()
	w.check(exec.Command("git", append([]string{"-C", w.repo.Root}, args...)...).Run())
}

func (w tree) write(name, content string) {
	w.Helper()
	w.check(os.MkdirAll(filepath.Dir(w.path(name)), 0o755))
	w.check(os.WriteFile(w.path(name), []byte(content), 0o644))
}

func (w tree) open() *Index {
	x := New(w.home, w.repo)
	w.Cleanup(func() { _ = x.Close() })
	return x
}

// look returns the graph, and how many files had to be read for it.
func (w tree) look(x *Index) (graph *Graph, read int) {
	w.Helper()
	w.check(x.View(w.Context(), Options{Progress: func(int, int) { read++ }}, func(g *Graph) error { graph = g; return nil }))
	return graph, read
}

// settle waits until the stamps of what was just written can be relied on.
func (w tree) settle(x *Index) {
	time.Sleep(40 * time.Millisecond)
	w.look(x)
}

func (w tree) wantNames(x *Index, want string) {
	w.Helper()
	g, _ := w.look(x)
	var names []string
	for _, f := range g.Files {
		for _, s := range f.Symbols()[1:] {
			names = append(names, s.Name())
		}
	}
	if got := strings.Join(names, " "); got != want {
		w.Fatalf("got %q, want %q", got, want)
	}
}

func function(name string) string { return "def " + name + "(): pass\n" }

func TestNoChangeGoesUnseen(t *testing.T) {
	w := newTree(t)
	x := w.open()
	w.write("a.py", function("one"))
	w.write(".gitignore", "build/\n*.log\n")
	w.write("logs/x.log", "")
	w.write("build/b.py", function("built"))
	w.check(os.MkdirAll(w.path("empty/deep/deeper"), 0o755))
	for _, step := range []struct {
		change func()
		want   string
	}{
		{func() {}, "one"},
		{func() { // the same size, and the time set back
			before, _ := os.Stat(w.path("a.py"))
			w.write("a.py", function("two"))
			w.check(os.Chtimes(w.path("a.py"), before.ModTime(), before.ModTime()))
		}, "two"},
		{func() { w.write("empty/deep/deeper/c.py", function("deep")) }, "two deep"},
		{func() { w.write("logs/d.py", function("log")) }, "two deep log"},
		{func() { w.git("add", "--force", "build/b.py") }, "two built deep log"},
		{func() { w.check(os.Remove(w.path("build/b.py"))) }, "two deep log"},
		{func() { w.write("build/b.py", function("back")) }, "two back deep log"},
		{func() { w.write("logs/.gitignore", "") }, "two back deep log"},
		{func() { w.write("logs/.gitignore", "*.py\n") }, "two back deep"},
		{func() { w.write(".git/info/exclude", "a.py\n") }, "back deep"},
		{func() { w.check(os.RemoveAll(w.path("empty"))) }, "back"},
		{func() { w.write(".git/info/exclude", "") }, "two back"},
		{func() { w.write("nested/e.py", function("inner")); w.git("init", "--quiet", "nested") }, "two back"},
		{func() { w.check(os.RemoveAll(w.path("nested/.git"))) }, "two back inner"},
		{func() { w.write("nested/run", function("script")) }, "two back inner"},
		{func() { w.write("nested/run", "#!/usr/bin/env python3\n"+function("script")) }, "two back inner script"},
		{func() { w.check(os.RemoveAll(w.path("nested"))) }, "two back"},
	} {
		step.change()
		w.wantNames(x, step.want)
		w.settle(x)
	}
	for i := range 20 { // within one tick of the clock
		w.write("a.py", function(fmt.Sprintf("f%02d", i)))
		w.wantNames(x, fmt.Sprintf("f%02d back", i))
	}
}

func TestOnlyWhatChangedIsRead(t *testing.T) {
	w := newTree(t)
	for i := range 10 {
		w.write(fmt.Sprintf("m%d.py", i), function("f"))
	}
	w.settle(w.open())
	if _, read := w.look(w.open()); read != 0 {
		t.Errorf("another process read %d files, though none had changed", read)
	}
	w.write("m3.py", function("g"))
	if _, read := w.look(w.open()); read != 1 {
		t.Errorf("read %d files for one change", read)
	}
}

func dump(g *Graph) (lines []string) {
	for e := range g.Edges(g.Files...) {
		lines = append(lines, fmt.Sprintln(e.From.Name(), e.From.Place(), e.Line, e.Kind, e.To.Name(), e.To.Place(), e.Confidence, e.Ambiguous))
	}
	slices.Sort(lines)
	return append(lines, fmt.Sprint(g.Census()))
}

func TestUpdatesEqualAFreshIndex(t *testing.T) {
	w, random := newTree(t), rand.New(rand.NewPCG(7, 7))
	pick := func(prefix string) string { return fmt.Sprint(prefix, random.IntN(4)) }
	writers, edges := []*Index{w.open(), w.open()}, 0
	for range 40 {
		if name := pick("m") + ".py"; random.IntN(5) == 0 {
			_ = os.Remove(w.path(name)) // it may be gone already
		} else {
			var source strings.Builder
			for range 2 + random.IntN(5) {
				source.WriteString([]string{
					fmt.Sprintf("from %s import %s, %s\n", pick("m"), pick("f"), pick("C")),
					fmt.Sprintf("def %s() -> %s:\n  %s().%s()\n", pick("f"), pick("C"), pick("f"), pick("run")),
					fmt.Sprintf("class %s(%s):\n  def %s(self):\n    self.%s()\n", pick("C"), pick("C"), pick("run"), pick("run")),
				}[random.IntN(3)])
			}
			w.write(name, source.String())
		}
		updated, _ := w.look(writers[random.IntN(2)])
		fresh := New("", w.repo)
		want, _ := w.look(fresh)
		if edges += len(dump(want)) - 1; !slices.Equal(dump(updated), dump(want)) {
			t.Fatalf("updated:\n%v\nfresh:\n%v", dump(updated), dump(want))
		}
		w.check(fresh.Close())
	}
	if edges < 100 {
		t.Errorf("only %d edges were compared", edges)
	}
}

func TestManyReadersWhileFilesComeAndGo(t *testing.T) {
	w := newTree(t)
	w.write("a.py", function("steady"))
	var readers sync.WaitGroup
	for range 4 {
		x := w.open()
		readers.Go(func() {
			for range 15 {
				err := x.View(t.Context(), Options{}, func(g *Graph) error {
					_, err := g.Texts(g.Named("steady")[0].File)
					return err
				})
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	for i := range 300 {
		w.write(fmt.Sprintf("d%d/b.py", i%3), function("passing"))
		w.check(os.RemoveAll(w.path(fmt.Sprintf("d%d", i%3))))
	}
	readers.Wait()
	w.wantNames(w.open(), "steady")
}

func TestADeletedOrDamagedIndexIsBuiltAgain(t *testing.T) {
	w := newTree(t)
	w.write("a.py", function("one"))
	x := w.open()
	w.settle(x)
	w.check(os.RemoveAll(w.home))
	w.wantNames(x, "one")
	for _, from := range []int{0, 4096} {
		w.check(x.Close())
		data, err := os.ReadFile(x.folder.Database())
		w.check(err)
		copy(data[from:], strings.Repeat("x", len(data)))
		w.check(os.WriteFile(x.folder.Database(), data, 0o600))
		w.wantNames(x, "one")
	}
}

func TestOddFiles(t *testing.T) {
	w := newTree(t)
	outside := t.TempDir()
	w.check(os.WriteFile(filepath.Join(outside, "o.py"), []byte(function("outside")), 0o644))
	w.write("swapped/o.py", function("inside"))
	w.git("add", ".")
	w.check(os.RemoveAll(w.path("swapped")))
	w.check(os.Symlink(outside, w.path("swapped")))
	w.check(os.Symlink(filepath.Join(outside, "o.py"), w.path("link.py")))
	files := map[string]struct {
		content string
		want    State
	}{
		"bom.py":       {"\uFEFFdef f():\r\n  pass\r\n", Whole},
		"utf16.py":     {"\xff\xfe" + strings.Join(strings.Split(function("f"), ""), "\x00") + "\x00", Whole},
		"cr.py":        {"# old\rdef f():\r  pass\r", Whole},
		"UPPER.PY":     {function("f"), Whole},
		"latin1.py":    {"# caf\xe9\n" + function("f"), Partial},
		"broken.py":    {function("f") + "def (((:\n", Partial},
		"broken.go":    {"package a\nfunc f() {}\nfunc {", Partial},
		"blob.py":      {"\x00\x01\x02", Binary},
		"api.pb.go":    {"// Code generated by protoc. DO NOT EDIT.\npackage a\n", Generated},
		"bundle.js":    {strings.Repeat("function a(){b()};", 1000), Minified},
		"huge.py":      {strings.Repeat(function("f"), 200_000), Huge},
		"data.js":      {"function f() {}\nconst image = '" + strings.Repeat("A", 50_000) + "'\n", Whole},
		"nested.py":    {function("f") + "x = " + strings.Repeat("[\n", 20_000) + strings.Repeat("]\n", 20_000), ""},
		"odd\n\xff.py": {function("f"), Whole},
	}
	for name, file := range files {
		w.write(name, file.content)
	}
	w.write("node_modules/left-pad/index.js", "function pad() {}")
	g, _ := w.look(w.open())
	for name, file := range files {
		f := g.File(name)
		if file.want != "" && f.State != file.want || (f.State == Whole || f.State == Partial) && f.Outline().Defs[1].Name != "f" {
			t.Errorf("%q is %s, with %+v", name, f.State, f.Outline())
		}
	}
	if len(g.Named("outside"))+len(g.Named("pad")) > 0 || g.File("link.py").State != Symlink || g.Census().Skipped[Excluded] != 1 {
		t.Errorf("it read what it should not: %+v", g.Census())
	}
}

func TestSecretInANameIsRedacted(t *testing.T) {
	w := newTree(t)
	w.write("a.js", `const users = {"ghp_`+`a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8": () => 1}`)
	w.wantNames(w.open(), "users users.[REDACTED:github-pat]")
}

func TestAPathWithASecretIsLeftOut(t *testing.T) {
	token := "ghp_" + "Zk3vQ8mT1xLp9RbW2nYc7HdJ5sFa0GeU4iOq"
	w := newTree(t)
	w.write("a.py", function("one"))
	w.write(token+".py", function("named"))
	w.write(token+"/b.py", function("inside"))
	w.write("keys/"+token+".pem", "text")
	x := w.open()
	w.wantNames(x, "one")

	g, _ := w.look(x)
	if skipped := g.Census().Skipped[Excluded]; skipped != 3 {
		t.Errorf("%d files count as excluded, want 3", skipped)
	}
	var shown []string
	w.check(g.EachText(w.Context(), func(name string, _ []byte) func() { return func() { shown = append(shown, name) } }))
	revisions, err := g.Revisions(w.Context(), git.Diff{To: git.WorkTree}, []git.FileChange{{Status: 'A', Path: token + ".py"}})
	w.check(err)
	shown = append(shown, revisions[0].Path)
	if want := []string{"a.py", "[REDACTED:github-pat].py"}; !slices.Equal(shown, want) {
		t.Errorf("got %q, want %q", shown, want)
	}

	w.check(x.Close())
	stored, err := os.ReadFile(x.folder.Database())
	w.check(err)
	if strings.Contains(string(stored), token) {
		t.Error("the index holds the secret")
	}
}
