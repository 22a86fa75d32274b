package installer

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"mesh/engine/config"
	"mesh/engine/git"
	"mesh/engine/registry"
	"mesh/installer/shell"
)

// TestMain keeps git away from the settings of whoever runs the tests.
func TestMain(m *testing.M) {
	path := os.Getenv("PATH")
	os.Clearenv()
	for name, value := range map[string]string{
		"PATH": path, "GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_EDITOR": "true",
		"GIT_AUTHOR_NAME": "Test", "GIT_AUTHOR_EMAIL": "test@example.com", "GIT_COMMITTER_NAME": "Test", "GIT_COMMITTER_EMAIL": "test@example.com",
	} {
		os.Setenv(name, value)
	}
	os.Exit(m.Run())
}

// world is a scratch home, a repository with one commit, and a mesh that logs its calls.
type world struct {
	testing.TB
	Site
	dir string
	env map[string]string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// newWorld takes pairs of a name and a content for the first commit.
func newWorld(t testing.TB, files ...string) *world {
	dir := must(filepath.EvalSymlinks(t.TempDir()))
	bin := filepath.Join(dir, `it's "my" $bin`)
	w := &world{TB: t, dir: dir, env: map[string]string{"PATH": bin}}
	w.Site = Site{
		Root: filepath.Join(dir, "repo"), Home: filepath.Join(dir, "data"), UserHome: filepath.Join(dir, "home"),
		Binary: filepath.Join(bin, "mesh"), Getenv: func(name string) string { return w.env[name] },
	}
	w.script(w.Binary, "#!/bin/sh\n{ echo \"$*\"; cat; } >>"+shell.Quote(filepath.Join(dir, "calls"))+"\necho noise; echo noise >&2\n")
	w.put("README.md", "hello\n")
	for pair := range slices.Chunk(files, 2) {
		w.put(pair[0], pair[1])
	}
	w.git("init", "-qb", "main")
	w.commit()
	w.Repo = must(git.Discover(t.Context(), w.Root))
	return w
}

// setUp is a world after `mesh init`, with what it wrote committed.
func setUp(t testing.TB, files ...string) *world {
	w := newWorld(t, files...)
	w.init(Options{})
	w.commit()
	return w
}

func (w *world) at(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(w.UserHome, rest)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.Root, name)
}

func (w *world) put(name, content string) {
	w.Helper()
	w.check(os.MkdirAll(filepath.Dir(w.at(name)), 0o755))
	w.check(os.WriteFile(w.at(name), []byte(content), 0o644))
}

func (w *world) script(name, content string) {
	w.Helper()
	w.put(name, content)
	w.check(os.Chmod(w.at(name), 0o755))
}

func (w *world) link(name, target string) {
	w.Helper()
	w.check(os.MkdirAll(filepath.Dir(w.at(name)), 0o755))
	w.check(os.Symlink(target, w.at(name)))
}

func (w *world) remove(name string) { w.check(os.RemoveAll(w.at(name))) }

func (w *world) get(name string) string {
	data, _ := os.ReadFile(w.at(name))
	return string(data)
}

func (w *world) edit(name, old, replacement string) {
	w.Helper()
	w.contains(w.get(name), old)
	w.put(name, strings.Replace(w.get(name), old, replacement, 1))
}

func (w *world) git(args ...string) string {
	w.Helper()
	out, err := exec.Command("git", append([]string{"-C", w.Root}, args...)...).CombinedOutput()
	if err != nil {
		w.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func (w *world) commit() string {
	w.Helper()
	return w.git("add", "-A") + w.git("commit", "-q", "--allow-empty", "-m", "work")
}

func (w *world) plan(options Options) *Plan {
	w.Helper()
	plan, err := PlanInstall(w.Context(), w.Site, options)
	w.check(err)
	return plan
}

func (w *world) bind() {
	if w.Registry == nil {
		w.Registry = must(registry.Open(w.Home))
		opened := w.Registry
		w.Cleanup(func() { opened.Close() })
	}
	w.CloneID = must(w.Registry.Bind(w.Repo, w.Root, registry.Clone{})).ID
}

func (w *world) init(options Options) *Plan {
	w.Helper()
	plan := w.plan(options)
	w.bind()
	w.check(plan.Apply(w.Context(), w.Site))
	return plan
}

// install is init for the user, from outside any project.
func (w *world) install(options Options) *Plan {
	w.Helper()
	w.bind()
	site := w.Site
	site.Root, site.Repo, site.CloneID, options.Scope = "", nil, "", User
	plan := must(PlanInstall(w.Context(), site, options))
	w.check(plan.Apply(w.Context(), site))
	return plan
}

func (w *world) uninstall(removal UninstallOptions) *Plan {
	w.Helper()
	plan := must(PlanUninstall(w.Context(), w.Site, removal))
	w.check(plan.Apply(w.Context(), w.Site))
	return plan
}

// everything lists each file and folder, with its mode and content, but for Mesh's data and git's own.
func (w *world) everything() string {
	var list strings.Builder
	w.check(filepath.Walk(w.dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !strings.HasPrefix(path, w.Home) && (!strings.Contains(path, "/.git/") || strings.Contains(path, "/hooks")) && !strings.HasSuffix(path, ".sample") {
			fmt.Fprintf(&list, "%s %s %q\n", strings.TrimPrefix(path, w.dir), info.Mode(), w.get(path))
		}
		return err
	}))
	return list.String()
}

// age makes the watched files and their folders old enough for the sidecar.
func (w *world) age() {
	past := time.Now().Add(-time.Minute)
	for _, path := range must(WatchPaths(w.Context(), w.Site)) {
		for ; strings.HasPrefix(path, w.dir); path = filepath.Dir(path) {
			_ = os.Chtimes(path, past, past) // not all exist
		}
	}
}

func (w *world) reconcileNow(mode Mode) []Finding {
	w.Helper()
	findings, err := Reconcile(w.Context(), w.Site, must(config.LoadProject(w.Root)), mode)
	w.check(err)
	return findings
}

func (w *world) reconcile(mode Mode) []Finding {
	w.Helper()
	w.age()
	return w.reconcileNow(mode)
}

// repairs expects exactly these files to be repaired, and nothing to be left.
func (w *world) repairs(mode Mode, names ...string) []Finding {
	w.Helper()
	findings := w.reconcile(mode)
	if !slices.EqualFunc(findings, names, func(f Finding, name string) bool { return f.Repaired && f.Path == name }) {
		w.Fatalf("want %v repaired, got %+v", names, findings)
	}
	if left := w.reconcile(Check); len(left) > 0 {
		w.Fatalf("still drifted: %+v", left)
	}
	return findings
}

// reports expects one finding that says something and names a command, and no file to change.
func (w *world) reports(mode Mode, name, says string) {
	w.Helper()
	before := w.snapshot()
	findings := w.reconcile(mode)
	if len(findings) != 1 || findings[0].Repaired || findings[0].Retry || findings[0].Path != name || strings.Contains(findings[0].Message, "\n") {
		w.Fatalf("want one report on %s, got %+v", name, findings)
	}
	w.contains(findings[0].Message, says, "`mesh reconcile")
	w.unchanged(before)
}

// snapshot is every file outside the registry and git's own.
func (w *world) snapshot() map[string]string {
	files := map[string]string{}
	w.check(filepath.WalkDir(w.dir, func(path string, entry fs.DirEntry, err error) error {
		own := strings.Contains(path, "/.git/") && !strings.Contains(path, "/hooks/") || filepath.Dir(path) == w.Home
		if err == nil && !entry.IsDir() && !own {
			files[path] = w.get(path)
		}
		return err
	}))
	return files
}

func (w *world) unchanged(before map[string]string) {
	w.Helper()
	if after := w.snapshot(); !maps.Equal(before, after) {
		maps.DeleteFunc(after, func(path, content string) bool { old, ok := before[path]; return ok && old == content })
		w.Fatalf("files changed or went missing: %v", slices.Collect(maps.Keys(after)))
	}
}

func (w *world) contains(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

func (w *world) equal(got, want string) {
	w.Helper()
	if got != want {
		w.Fatalf("got:\n%s\nwant:\n%s", got, want)
	}
}

func notes(plan *Plan) string { return strings.Join(plan.Notes, "\n") }
