package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mesh/cmd/internal/scratch"
)

// A player makes a random history. Each piece of work adds one file whose name tells its
// task, so git alone can say afterwards which commits belong to which task.
type player struct {
	t *testing.T
	scratch.World
	*rand.Rand
	hooks    bool
	pieces   int
	branches []string
	moves    []string
}

const playedTasks = 3

var seeds = flag.Uint64("seeds", 9, "how many random histories to play")

// Seeds take turns at playing with hooks, without, and with hooks beside a sidecar.
func TestEvidenceFollowsRandomHistories(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			p := newPlayer(t, seed, seed%3 != 1)
			if seed%3 == 2 {
				run(t, p.World, "mesh", "watch", "start")
				defer run(t, p.World, "mesh", "watch", "stop")
			}
			moves := []func(){
				p.work, p.work, p.work, p.branch, p.branch, p.branch, p.amend, p.fixup, p.reword, p.rebase, p.pick, p.squash, p.merge,
				p.reset, p.drop, p.revert, p.prune, p.inWorktree, p.pullRebase, p.squashOnServer, p.verify,
			}
			for range 30 {
				moves[p.IntN(len(moves))]()
			}
			p.verify()
		})
	}
}

// newPlayer sets up a repository with some tasks. Without hooks, only a reader of the ledger sees the commits.
func newPlayer(t *testing.T, seed uint64, hooks bool) *player {
	p := &player{t: t, World: newWorld(t), Rand: rand.New(rand.NewPCG(seed, 0)), hooks: hooks}
	check(t, p.Commit("README", "", "Start"))
	run(t, p.World, "mesh", "init", "--yes", "--agents", "codex")
	p.git("add", "--all")
	p.git("commit", "--message", "Set up")
	for i := range playedTasks {
		run(t, p.World, "mesh", "task", "add", fmt.Sprint("Task ", i+1))
	}
	return p
}

// try runs a git command that may well be impossible just now.
func (p *player) try(args ...string) bool {
	p.moves = append(p.moves, strings.Join(args, " "))
	if !p.hooks {
		args = append([]string{"-c", "core.hooksPath=/dev/null"}, args...)
	}
	_, err := p.Run("git", append([]string{"-c", "core.editor=true"}, args...)...)
	return err == nil
}

func (p *player) git(args ...string) {
	p.t.Helper()
	if !p.try(args...) {
		p.t.Fatalf("git failed at the end of:\n%s", strings.Join(p.moves, "\n"))
	}
}

func (p *player) ask(args ...string) []string {
	return strings.Fields(run(p.t, p.World, "git", args...))
}

func (p *player) other() string {
	if len(p.branches) == 0 {
		return "main"
	}
	return p.branches[p.IntN(len(p.branches))]
}

func (p *player) stage(task string) {
	p.pieces++
	name := fmt.Sprintf("%s.%d", task, p.pieces)
	run(p.t, p.World, "sh", "-c", "echo $0 > $0", name)
	p.git("add", name)
}

func (p *player) work() {
	task := fmt.Sprint("task-", 1+p.IntN(playedTasks))
	p.stage(task)
	p.git("commit", "--message", fmt.Sprintf("Piece %d of %s", p.pieces, task))
}

// ownHead is the task of the last commit, if that is a piece of work which only this branch has.
func (p *player) ownHead() (task string, own bool) {
	files := p.ask("show", "--format=", "--name-only", "--diff-merges=off", "--diff-filter=A")
	if len(files) == 0 || !strings.HasPrefix(files[0], "task-") || len(p.ask("branch", "--format=%(refname)", "--contains")) > 1 {
		return "", false
	}
	task, _, _ = strings.Cut(files[0], ".")
	return task, true
}

func (p *player) amend() {
	if task, own := p.ownHead(); own {
		p.stage(task)
		p.git("commit", "--amend", "--message", fmt.Sprint("Reworded ", p.pieces))
	}
}

func (p *player) fixup() {
	if task, own := p.ownHead(); own {
		p.stage(task)
		p.git("commit", "--fixup", "HEAD")
		p.git("rebase", "--interactive", "--autosquash", "HEAD~2")
	}
}

func (p *player) reword() {
	if _, own := p.ownHead(); own {
		p.git("-c", "sequence.editor=sed -i.bak s/^pick/reword/", "-c", fmt.Sprintf("core.editor=echo Said anew %d >", len(p.moves)), "rebase", "--interactive", "HEAD~")
	}
}

func (p *player) branch() {
	if len(p.branches) < 3 {
		p.branches = append(p.branches, fmt.Sprint("side", len(p.moves)))
		p.git("branch", p.branches[len(p.branches)-1], "main")
	}
	p.git("switch", []string{"main", p.other(), p.other()}[p.IntN(3)])
	p.work()
}

func (p *player) rebase() {
	p.git("switch", p.other())
	if !p.try("rebase", "main") {
		p.git("rebase", "--abort")
	}
}

func (p *player) pick() {
	if p.git("switch", "main"); !p.try("cherry-pick", p.other()) {
		p.try("cherry-pick", "--abort")
	}
}

// squashable is false where main has some of a branch's changes already: the squash is then no longer the branch's patch.
func (p *player) squashable(branch string) bool {
	return !slices.Contains(p.ask("cherry", "main", branch), "-") && len(p.ask("log", "--format=%H", "--diff-filter=D", "main..."+branch)) == 0 &&
		len(p.ask("diff", "--name-only", "--diff-filter=A", "main", branch)) == len(p.ask("diff", "--name-only", "main..."+branch))
}

func (p *player) squash() {
	p.git("switch", "main")
	if branch := p.other(); p.squashable(branch) {
		p.git("merge", "--squash", branch)
		p.try("commit", "--message", "Squashed")
	}
}

// onServer lets someone else work on a copy of main, and returns where it is.
func (p *player) onServer(work func(*player)) string {
	server := *p
	server.World = p.With("GIT_AUTHOR_EMAIL=server@example.com", "GIT_COMMITTER_EMAIL=server@example.com")
	server.Repo = p.t.TempDir()
	p.git("clone", "--branch", "main", ".", server.Repo)
	work(&server)
	return server.Repo
}

func (p *player) squashOnServer() {
	p.git("switch", "main")
	if len(p.branches) == 0 || !p.squashable(p.branches[0]) {
		return
	}
	server := p.onServer(func(server *player) {
		server.git("merge", "--squash", "origin/"+p.branches[0])
		server.try("commit", "--message", "Squashed for task-1")
	})
	steps := []func(){p.drop, func() { p.git("pull", "--ff-only", server, "main") }, func() {}}
	for _, i := range [][]int{{0, 1}, {1, 0}, {1, 2}}[p.IntN(3)] {
		steps[i]()
	}
}

func (p *player) pullRebase() {
	p.git("switch", "main")
	server := p.onServer(func(server *player) {
		check(p.t, server.Commit(fmt.Sprint("theirs.", len(p.moves)), "", "Closes task-2"))
	})
	p.work()
	p.git("pull", "--rebase", server, "main")
}

func (p *player) inWorktree() {
	home, branch := p.Repo, fmt.Sprint("tree", len(p.moves))
	tree := filepath.Join(p.t.TempDir(), branch)
	p.git("worktree", "add", "-b", branch, tree, "main")
	p.Repo, p.branches = tree, append(p.branches, branch)
	p.work()
	p.work()
	p.Repo = home
	p.git("worktree", "remove", tree)
}

func (p *player) merge() {
	p.git("switch", "main")
	p.git("merge", "--no-ff", p.other())
}

func (p *player) revert() {
	if _, own := p.ownHead(); own && p.ask("branch", "--show-current")[0] == "main" {
		p.git("revert", "HEAD")
	}
}

// prune comes between catch-ups: of a commit that is pruned unread, nothing is left to know.
func (p *player) prune() {
	p.verify()
	[]func(){p.reset, p.drop, p.rebase}[p.IntN(3)]()
	p.git("reflog", "expire", "--expire=now", "--all")
	p.git("gc", "--prune=now")
	p.verify()
}

func (p *player) reset() {
	if _, own := p.ownHead(); own {
		p.git("reset", "--hard", "HEAD~")
	}
}

func (p *player) drop() {
	if len(p.branches) > 0 {
		p.git("switch", "main")
		p.git("branch", "--delete", "--force", p.branches[0])
		p.branches = p.branches[1:]
	}
}

// verify holds the ledger against git: a task's live commits are exactly those that add its files.
func (p *player) verify() {
	p.t.Helper()
	p.moves = append(p.moves, "(catch up)")
	want, reverted := map[string][]string{}, map[string]bool{}
	var sha string
	for _, field := range p.ask("log", "--branches", "--format=%H", "--name-only", "--no-renames", "--diff-filter=A") {
		if task, _, isFile := strings.Cut(field, "."); !isFile && len(field) >= 40 {
			sha = field
		} else if !slices.Contains(want[task], sha) {
			want[task] = append(want[task], sha)
		}
	}
	for _, field := range p.ask("log", "--branches", "--format=%b") {
		reverted[strings.TrimSuffix(field, ".")] = true
	}
	for i := range playedTasks {
		var shown struct {
			Item struct {
				Commits []struct {
					SHA        string
					Gone       bool
					RevertedBy string `json:"reverted_by"`
				}
			}
		}
		task := fmt.Sprint("task-", i+1)
		check(p.t, json.Unmarshal([]byte(run(p.t, p.World, "mesh", "task", "show", task, "--json")), &shown))
		var live []string
		for _, commit := range shown.Item.Commits {
			if !commit.Gone {
				live = append(live, commit.SHA)
			}
			if reverted[commit.SHA] && commit.RevertedBy == "" {
				p.t.Fatalf("%.7s is not shown as reverted, after:\n%s", commit.SHA, strings.Join(p.moves, "\n"))
			}
		}
		slices.Sort(live)
		if slices.Sort(want[task]); !slices.Equal(live, want[task]) {
			p.t.Fatalf("%s has %.7s, want %.7s, after:\n%s\n%s", task, live, want[task], strings.Join(p.moves, "\n"),
				run(p.t, p.World, "git", "log", "--branches", "--graph", "--oneline", "--name-only"))
		}
	}
}
