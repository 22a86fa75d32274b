package rules

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mesh/engine/git"
)

// edit gives files their content. An empty one is deleted.
type edit map[string]string

func runGit(t *testing.T, root string, args ...string) {
	t.Helper()
	cmd := exec.Command("git", append([]string{"-C", root, "-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// history commits each edit, with its number as the subject.
func history(t *testing.T, edits ...edit) *git.Repo {
	t.Helper()
	root := t.TempDir()
	runGit(t, root, "init", "--quiet")
	for i, files := range edits {
		for name, content := range files {
			write(t, filepath.Join(root, name), content)
		}
		runGit(t, root, "add", "--all")
		runGit(t, root, "commit", "--quiet", "--message", fmt.Sprint(i))
	}
	repo, err := git.Discover(t.Context(), root)
	if err != nil {
		t.Fatal(err)
	}
	return repo
}

func write(t *testing.T, file, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	if content != "" {
		return
	}
	if err := os.Remove(file); err != nil {
		t.Fatal(err)
	}
}

// found describes each finding, with the subject of its commit.
func found(t *testing.T, repo *git.Repo) (lines []string) {
	t.Helper()
	report, err := Check(t.Context(), repo, "")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range report.Findings {
		verdict := "doubt"
		if f.Stale {
			verdict = "stale"
		}
		lines = append(lines, fmt.Sprintf("%s:%d %s: %s @%s", f.File, f.Line, verdict, f.Reason, f.Change.Commit.Subject()))
	}
	return lines
}

func TestCheck(t *testing.T) {
	const pool = "def open_pool():\n    return 1\n"
	const lint = `{"scripts": {"lint": "eslint"}}`
	for name, c := range map[string]struct {
		edits []edit
		want  string
	}{
		"a file in a tree is deleted": {
			[]edit{{"AGENTS.md": "```\nsrc/\n└── db.py\n```\n", "src/db.py": pool, "src/app.py": "x"}, {"src/db.py": ""}},
			"AGENTS.md:3 stale: src/db.py was deleted @1",
		},
		"a file moves twice": {
			[]edit{{"AGENTS.md": "See `a/db.py`.", "a/db.py": pool}, {"a/db.py": "", "b/db.py": pool}, {"b/db.py": "", "c/db.py": pool}},
			"AGENTS.md:1 stale: a/db.py is now c/db.py @1",
		},
		"a bare name moves": {[]edit{{"AGENTS.md": "See `db.py`.", "db.py": pool}, {"db.py": "", "src/db.py": pool}}, ""},
		"a path moves deeper": {
			[]edit{{"AGENTS.md": "See `src/db.py`.", "src/db.py": pool}, {"src/db.py": "", "api/src/db.py": pool}},
			"AGENTS.md:1 doubt: src/db.py is now api/src/db.py @1",
		},
		"a nested file means its own folder": {
			[]edit{{"a/CLAUDE.md": "See `src/db.py`.", "a/src/db.py": pool, "b/src/db.py": "x"}, {"a/src/db.py": ""}},
			"a/CLAUDE.md:1 stale: a/src/db.py was deleted @1",
		},
		"a folder becomes a module": {[]edit{{"AGENTS.md": "See `lib/db`.", "lib/db/index.ts": "x"}, {"lib/db/index.ts": "", "lib/db.ts": "x"}}, ""},
		"a folder becomes ignored": {
			[]edit{{"AGENTS.md": "Built into `dist/`, as `dist/a.js`.", "dist/a.js": "x"}, {"dist/a.js": "", ".gitignore": "dist/\n"}}, "",
		},
		"the code writes the file": {
			[]edit{{"AGENTS.md": "State is in `run/a.json`.", "run/a.json": "{}", "a.py": "open('run/a.json')"}, {"run/a.json": ""}}, "",
		},
		"the line is edited after the deletion": {
			[]edit{{"AGENTS.md": "See `src/db.py`.", "src/db.py": pool}, {"src/db.py": ""}, {"AGENTS.md": "Read `src/db.py`."}},
			"AGENTS.md:1 doubt: src/db.py was deleted @1",
		},
		"the file is saved by Windows later": {
			[]edit{{"AGENTS.md": "# A\nUse `open_pool`.\n", "db.py": pool}, {"db.py": ""}, {"AGENTS.md": "\ufeff# A\r\nUse `open_pool`.\r\n"}},
			"AGENTS.md:2 stale: open_pool is gone from db.py @1",
		},
		"a symbol moves, and later goes but for a comment and a document": {
			[]edit{
				{"AGENTS.md": "Use `open_pool`.", "db.py": pool}, {"db.py": "x = 1\n", "pool.py": pool},
				{"pool.py": "# once open_pool\n", "NEWS.md": "open_pool"}, {"pool.py": "# once open_pool\ny = 2\n"},
			},
			"AGENTS.md:1 stale: open_pool is gone from db.py @2",
		},
		"a symbol only moves": {[]edit{{"AGENTS.md": "Use `open_pool`.", "db.py": pool}, {"db.py": "", "pool.py": pool}}, ""},
		"a symbol survives in a test": {
			[]edit{{"AGENTS.md": "Use `open_pool`.", "db.py": pool, "tests/test_db.py": "patch('open_pool')\n"}, {"db.py": ""}},
			"AGENTS.md:1 doubt: open_pool is gone from db.py @1",
		},
		"another class has the method": {
			[]edit{
				{"AGENTS.md": "Call `Pool.close`.", "db.py": "class Pool:\n    def close(self): pass\n", "f.py": "class File:\n    def close(self): pass\n"},
				{"db.py": "class Pool:\n    pass\n"},
			},
			"AGENTS.md:1 doubt: Pool.close is gone from db.py @1",
		},
		"a library's name falls out of use": {[]edit{{"AGENTS.md": "Fetch in `useEffect`.", "a.js": "import { useEffect } from 'react'\nuseEffect(f)\n"}, {"a.js": ""}}, ""},
		"a script goes, though another package has one": {
			[]edit{{"AGENTS.md": "Run `pnpm lint`.", "package.json": lint, "web/package.json": lint}, {"package.json": "{}"}},
			"AGENTS.md:1 stale: lint is gone from package.json @1",
		},
		"a script is run in another folder": {
			[]edit{{"AGENTS.md": "```\ncd web\npnpm lint\n```\n", "package.json": lint, "web/package.json": lint}, {"package.json": "{}"}}, "",
		},
		"a target moves to an included file": {
			[]edit{{"AGENTS.md": "Run `make lint`.", "Makefile": "lint:\n"}, {"Makefile": "include mk/a.mk\n", "mk/a.mk": "lint:\n"}}, "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := strings.Join(found(t, history(t, c.edits...)), "\n"); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestDeletionOnASideBranchHasItsCommit(t *testing.T) {
	repo := history(t, edit{"a.go": "x"}, edit{"AGENTS.md": "See `a/b.go`.", "a/b.go": "x"}, edit{"a/b.go": ""})
	runGit(t, repo.Root, "branch", "side")
	runGit(t, repo.Root, "reset", "--quiet", "--hard", "HEAD~2")
	runGit(t, repo.Root, "merge", "--quiet", "--no-ff", "--no-edit", "side")
	if got, want := found(t, repo), []string{"AGENTS.md:1 stale: a/b.go was deleted @2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLinksAreReadOnceAndOnlyInside(t *testing.T) {
	repo := history(t, edit{"docs/guide.md": "See `a/b.go`.", "a/b.go": "x"}, edit{"a/b.go": ""})
	outside := filepath.Join(t.TempDir(), "notes.md")
	write(t, outside, "Mine: `a/b.go`.")
	for link, target := range map[string]string{"AGENTS.md": "docs/guide.md", "CLAUDE.md": "AGENTS.md", "GEMINI.md": outside} {
		if err := os.Symlink(target, filepath.Join(repo.Root, link)); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := found(t, repo), []string{"docs/guide.md:1 stale: a/b.go was deleted @1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSparseCheckoutLosesNothing(t *testing.T) {
	repo := history(t, edit{"AGENTS.md": "`open_pool` is in `api/db.py`.", "api/db.py": "def open_pool(): pass\n", "web/a.js": "x"})
	runGit(t, repo.Root, "sparse-checkout", "set", "web")
	if got := found(t, repo); got != nil {
		t.Errorf("got %q", got)
	}
}
