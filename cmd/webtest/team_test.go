//go:build web

package webtest

import (
	"path/filepath"
	"strings"
	"testing"
)

// teammates returns two members of a new team, each on a machine of their own.
func teammates(t *testing.T) (mine, theirs world) {
	t.Helper()
	mine = newWorld(t)
	theirs = newWorld(t)
	remote := filepath.Join(t.TempDir(), "shop.git")
	mine.run("git", "init", "--quiet", "--bare", "--initial-branch=main", remote)
	check(t, mine.Commit("retry.go", "package shop\n\nfunc RetryCard() {}\n", "Start the shop"))
	mine.run("git", "remote", "add", "origin", remote)
	mine.run("git", "push", "--quiet", "origin", "main")
	theirs.run("git", "remote", "add", "origin", remote)
	theirs.run("git", "pull", "--quiet", "origin", "main")
	mine.mesh("team", "join", "origin", "--yes", "--name", "dev-a")
	theirs.mesh("team", "join", "origin", "--yes", "--name", "dev-b")
	return mine, theirs
}

// asCodex is the world as that agent works in it.
func (w world) asCodex() world {
	w.World = w.With("CODEX_THREAD_ID=two", "CODEX_SESSION_ID=two")
	return w
}

func TestWhatWaitsToBeSharedIsInTheQueue(t *testing.T) {
	mine, theirs := teammates(t)
	for _, text := range []string{"Squash commits before merging", "Write tests in table form", "Deploy from your laptop", "Keep functions under fifty lines"} {
		mine.asCodex().remember(text, "--type", "instruction")
	}
	b := mine.open("overview")
	b.click(".matters a[href$='kind=share']")
	b.reviews("Squash commits")
	b.inspectAsItIs("review-share")
	b.press("c")
	b.reviews("table form")
	b.press("h")
	b.reviews("your laptop")
	b.press("r")
	b.reviews("fifty lines")
	b.undo("Retired")
	b.reviews("your laptop")
	b.press("r")
	b.reviews("fifty lines")

	// A correction is the person's own word. Once that is undone, the agent's must wait again.
	b.press("e")
	b.fill("#edit [name=content]", "Keep functions short")
	b.click("#edit .primary")
	b.reviews("Nothing waits")
	b.undo("Edited")
	b.reviews("fifty lines")

	mine.mesh("team", "sync")
	theirs.mesh("team", "sync")
	theirs.knows(map[string]bool{"Squash commits": true, "table form": false, "your laptop": false, "Keep functions": false})
	mine.knows(map[string]bool{"table form": true, "your laptop": false})
}

func TestATeammatesAgentIsNamedOnEveryPage(t *testing.T) {
	mine, theirs := teammates(t)
	codex := theirs.asCodex()
	id := codex.remember("RetryCard in retry.go backs off, since banks throttle us", "--type", "decision")
	codex.remember("The staging database listens on port 5433")
	codex.mesh("task", "add", "Add jitter to RetryCard")
	codex.mesh("task", "add", "Name the retry queue")
	codex.mesh("task", "done", "task-2", "--summary", "It is called cards")
	theirs.mesh("team", "sync")
	mine.mesh("team", "sync")
	mine.remember("The staging database listens on port 6432")
	mine.mesh("history", id)
	mine.mesh("code", "index")

	b := mine.open("overview")
	b.shows("#brief", "codex@dev-b")
	for _, page := range []string{"memories", "memories?id=" + id, "review", "tasks", "tasks?id=task-1", "changelog", "code?symbol=RetryCard", "patterns", "audit"} {
		b.visit(page)
		b.sees("codex@dev-b")
		b.sees("a teammate's agent")
	}
	b.inspect("memories", "memories-team")

	// Retiring reaches the team, and so does its undo.
	b.visit("memories?id=" + id)
	b.press("r")
	b.told("Retired")
	for _, isKnown := range []bool{false, true} {
		mine.mesh("team", "sync")
		theirs.mesh("team", "sync")
		if strings.Contains(theirs.mesh("inspect"), "banks throttle") != isKnown {
			t.Errorf("the teammate should have it: %v", isKnown)
		}
		if !isKnown {
			b.undo("Retired")
		}
	}
}
