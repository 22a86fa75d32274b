package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mesh/cmd/internal/scratch"
)

// A shape is a shell script that makes the folder "work", given a repository "../shop" with three commits.
type shape struct{ name, script string }

func TestEvidenceInEveryShape(t *testing.T) {
	tryShapes(t, []shape{
		{"no commits yet", "git init work"},
		{"linked work tree", "git clone ../shop main && git -C main worktree add ../work"},
		{"work tree of a bare clone", "git clone --bare ../shop bare && git -C bare worktree add ../work"},
		{"work tree with its own config", "git clone ../shop main && git -C main config extensions.worktreeConfig true && git -C main worktree add ../work"},
		{"separate git directory", "git clone --separate-git-dir elsewhere ../shop work"},
		{"submodule", `git init . && git -c protocol.file.allow=always submodule add "$PWD/../shop" work`},
		{"shallow", `git clone --depth 1 "file://$PWD/../shop" work`},
		{"without blobs", `git clone --filter blob:none "file://$PWD/../shop" work`},
		{"without trees", `git clone --filter tree:0 "file://$PWD/../shop" work`},
		{"sparse", "git clone --sparse ../shop work && git -C work sparse-checkout set 'über uns'"},
		{"SHA-256", "git init --object-format sha256 work"},
		{"odd path", `git clone ../shop "l'été à 東京" && ln -s "l'été à 東京" work`},
		{"odd settings", `git clone ../shop work && cd work && for setting in color.ui=always core.abbrev=4 log.date=relative log.decorate=full \
			log.showRoot=false diff.noprefix=true diff.renames=copies i18n.logOutputEncoding=ISO-8859-1 status.showUntrackedFiles=no
			do git config ${setting%=*} ${setting#*=}; done`},
	})
}

// tryShapes takes each shape through a link, a rebase, a squash, a stale memory and a release, with hooks and without.
func tryShapes(t *testing.T, shapes []shape) {
	for _, s := range shapes {
		t.Run(s.name, func(t *testing.T) {
			w := makeShape(t, s)
			shell(t, w, `mesh init --yes --agents codex
				mesh task add One; mesh task add Two; mesh task start task-1
				mkdir -p 'über uns'; echo 'MAX_RETRIES = 3' > 'über uns/é.py'; git add 'über uns'; git commit -m First; git tag v1
				mesh add 'MAX_RETRIES is 3' --file 'über uns/é.py'
				git switch -c side
				echo 'MAX_RETRIES = 5' > 'über uns/é.py'; git commit -am Second
				GIT_COMMITTER_NAME=another git rebase --force-rebase v1
				git config core.hooksPath /dev/null
				echo more > more; git add more; git -c i18n.commitEncoding=ISO-8859-1 commit -m "$(printf 'Caf\351 for task-2')"`)
			wantAll(t, w, "task show task-2", "Café for task-2", "by message")
			shell(t, w, "git switch -; git merge --squash side; git commit -m Squashed; git branch -D side")
			shown := wantAll(t, w, "task show task-1", "First ", "über uns/é.py", "Squashed ")
			if strings.Contains(shown, "Second") || strings.Contains(shown, "no longer") {
				t.Errorf("a rewritten commit is shown:\n%s", shown)
			}
			wantAll(t, w, "task show task-2", "Squashed ")
			wantAll(t, w, "brief", "stale: MAX_RETRIES in über uns/é.py is now 5")
			wantAll(t, w, "log --since v1", "Squashed")
			wantAll(t, w, "why more", "task-1", "task-2", "Squashed")
		})
	}
}

func makeShape(t *testing.T, s shape) scratch.World {
	w := newWorld(t)
	for _, name := range []string{"README", "docs/a.md", "docs/b.md"} {
		check(t, w.Commit(name, name, "Add "+name))
	}
	run(t, w, "git", "config", "uploadpack.allowFilter", "true")
	w.Repo += "-shaped"
	check(t, os.Mkdir(w.Repo, 0o755))
	shell(t, w, s.script)
	w.Repo = filepath.Join(w.Repo, "work")
	return w
}

func shell(t *testing.T, w scratch.World, script string) {
	t.Helper()
	run(t, w, "sh", "-ec", script)
}

// wantAll runs a mesh command, and wants each of some texts in what it prints.
func wantAll(t *testing.T, w scratch.World, command string, texts ...string) string {
	t.Helper()
	out := run(t, w, "mesh", strings.Fields(command)...)
	for _, text := range texts {
		if !strings.Contains(out, text) {
			t.Errorf("mesh %s lacks %q:\n%s", command, text, out)
		}
	}
	return out
}

func TestAPartialCloneIsFollowedWithoutFetching(t *testing.T) {
	// Without trees, there is no telling which commit changed a file.
	for filter, told := range map[string]string{"blob:none": "stale: LIMIT in limits.py is now 40", "tree:0": "is 10"} {
		t.Run(filter, func(t *testing.T) {
			w := makeShape(t, shape{script: `(cd ../shop; echo 'LIMIT = 10' > limits.py; git add limits.py; git commit -m Limit)
				git clone --filter ` + filter + ` "file://$PWD/../shop" work`})
			shell(t, w, `mesh add 'LIMIT in limits.py is 10'
				(cd ../../shop; for n in 20 30 40; do echo "LIMIT = $n" > limits.py; git commit -am "Allow $n"; done)
				git pull`)
			const listObjects = "git cat-file --batch-all-objects --batch-check"
			before := run(t, w, "sh", "-c", listObjects)
			wantAll(t, w, "log", "Allow 20", "Allow 40")
			if brief := wantAll(t, w, "brief", told); strings.Contains(brief, "cannot") {
				t.Errorf("a problem is reported:\n%s", brief)
			}
			if run(t, w, "sh", "-c", listObjects) != before {
				t.Error("objects were fetched")
			}
		})
	}
}

func TestAnOldRepositoryIsReadAsFarAsItMatters(t *testing.T) {
	w := newWorld(t)
	shell(t, w, `git remote add origin https://example.com/shop.git; git commit --allow-empty -m Start; git tag v1
		mesh task add One; git commit --allow-empty -m 'Long ago, for task-1'; mesh task list`)
	check(t, w.Import("main", 600, 1))
	shell(t, w, "git clone . ../second; git -C ../second remote set-url origin https://example.com/shop.git")

	second := w
	second.Repo = filepath.Join(filepath.Dir(w.Repo), "second")
	run(t, second, "mesh", "init", "--yes", "--agents", "codex")
	wantAll(t, second, "log", "Change 600\n")
	wantAll(t, second, "log --since v1", "Change 1\n", "Long ago")
	if shown := wantAll(t, second, "task show task-1", "Long ago"); strings.Contains(shown, "no longer") {
		t.Errorf("a commit that this clone has is shown as gone:\n%s", shown)
	}
}

func TestALongBranchIsFoundInItsSquash(t *testing.T) {
	w := newWorld(t)
	shell(t, w, `git commit --allow-empty -m Start; mesh task add One; git switch -c task-1
		for i in $(seq 60); do echo $i >> notes; git add notes; git commit -m "Step $i"; done
		git switch main; git merge --squash task-1; git commit -m Squashed; git branch -D task-1`)
	if shown := wantAll(t, w, "task show task-1", "Squashed"); strings.Contains(shown, "Step") {
		t.Errorf("a squashed commit is shown:\n%s", shown)
	}
}
