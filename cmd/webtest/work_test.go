//go:build web

package webtest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
)

func TestOverviewShowsTheAgentsBriefAndWhatWaits(t *testing.T) {
	w := newWorld(t)
	w.mesh("init", "--yes", "--agents", "claude-code")
	_, err := w.Feed(`{"session_id":"one","source":"startup"}`, "mesh", "hook", "claude-code", "session-start")
	check(t, err)
	w.mesh("add", "Deploys are on Tuesdays "+hostile)
	w.mesh("add", "The contract ends in March", "--private")
	const mail = "Please rebase"
	id := strings.Fields(w.mesh("message", "send", "shop/claude-code", mail))[1]
	network := func() string { return w.mesh("agents", "list", "--json") + w.mesh("message", "receipts", id, "--json") }
	before := network()
	b := w.open("overview?private=1")
	b.sees("2 memories stored")
	b.sees("onerror")
	b.sees("Claude Code")

	w.mesh("task", "add", "Move to Redis")
	w.mesh("task", "block", "task-1")
	b.sees("1 blocked task")
	shown := evaluate[string](b, "document.querySelector('#brief').textContent")
	if after := network(); after != before {
		t.Errorf("looking changed the sessions or receipts from %s to %s", before, after)
	}
	told, err := w.With("CLAUDECODE=1").Run("mesh", "brief")
	check(t, err)
	if shown != told || !strings.Contains(shown, mail) || strings.Contains(shown, "March") {
		t.Errorf("the page has\n%s\nand the agent gets\n%s", shown, told)
	}

	b.press("d")
	b.until("document.querySelector('.activity tbody tr:last-child').innerText.endsWith('2\\t0\\t0')")
	b.press("jjjj\r")
	b.until("location.search == '?id=task-1&private=1'")
	b.visit("overview")
	w.mesh("pause")
	b.until("(window.drawing ??= import('/static/live.js').then(live => live.redraw()).then(() => drawing = null)) && document.querySelector('.faulty')") // once the last survey has aged
	b.sees("mesh resume")
	b.until("document.querySelector('a[href=\"#health\"] strong').innerText == '1'")
}

func TestTasksAreWorkedOnTheBoard(t *testing.T) {
	w := newWorld(t)
	w.mesh("init", "--yes", "--agents", "claude-code") // its git hook tells of a commit at once
	w.mesh("task", "add", "Launch "+hostile, "--kind", "goal")
	w.mesh("task", "add", "Sign "+hostile, "--parent", "goal-1", "--desc", hostile, "--tags", "<b>")
	b := w.open("tasks")
	in := func(status, id string) {
		t.Helper()
		b.until(fmt.Sprintf("document.querySelector('#%s #%s') && !document.querySelector('[aria-busy]')", status, id))
	}
	b.press("nVerify tokens\t\t\ttask-1\r")
	b.sees("waits for task-1")

	// The focus stays with a card as it moves.
	b.press("ls")
	in("in_progress", "task-1")
	check(t, w.Commit("<i>.go", "package a", "Sign with RS256 (task-1) "+hostile))
	b.sees("1 commit")
	b.press("bNo key " + hostile + "\t\t\r")
	in("blocked", "task-1")
	b.press("fSigned " + hostile + "\t\r")
	in("done", "task-1")
	b.sees("1 of 1 done")
	b.press("r")
	in("todo", "task-1")

	// An edit keeps what someone else changed meanwhile, and a refusal keeps the dialog.
	b.press("e")
	w.mesh("task", "edit", "task-1", "--title", "Renamed "+hostile)
	b.press("\t\tc\ttask-2\r")
	b.told("cycle")
	b.press("\b\b\b\b\b\b\r")
	b.told("Saved task-1")
	b.until("/Renamed[^]*critical/.test(document.querySelector('#task-1').innerText)")

	evaluate[bool](b, `for (const [type, id] of [["dragstart", "task-2"], ["drop", "in_progress"]])
		document.getElementById(id).dispatchEvent(new DragEvent(type, {bubbles: true, dataTransfer: new DataTransfer()})); true`)
	in("in_progress", "task-2")
	b.click("#task-2 .facts")
	b.click("#task-2 [value=cancelled]")
	b.sees("1 cancelled")
	b.press("c")
	in("cancelled", "task-2")
	b.press("/VERIFY")
	b.lacks("Renamed")
	b.sees("Verify tokens")

	b.inspect("tasks?goal=goal-1", "tasks-goal")
	b.lacks("task-2")
	b.inspect("tasks?id=task-1", "tasks-detail")
	for _, text := range []string{"Verify tokens", "<i>.go", "(task-1) " + hostile, "No key " + hostile, "Signed " + hostile, "#<b>", "user reopened it"} {
		b.sees(text)
	}
	b.inspect("tasks?id=task-2", "tasks-detail-closed")
	b.sees("Renamed")
}

func TestTasksAreFoundInAnEncryptedStore(t *testing.T) {
	w := newWorld(t)
	w.World = w.With("MESH_PASSPHRASE=correct horse battery staple")
	w.mesh("task", "add", "Ship it", "--desc", "To Örebro")
	w.mesh("task", "add", "Another")
	w.mesh("task", "add", "Quietly to Örebro", "--private")
	w.mesh("encrypt-db")
	b := w.open("tasks?q=örebro")
	b.sees("Ship it")
	b.lacks("Another")
	b.lacks("Quietly")
	b.press("P")
	b.sees("Quietly")
}

func TestTasksAndChangelogArePaged(t *testing.T) {
	w := newWorld(t)
	check(t, w.Commit("a.go", "package a", "Before the release"))
	w.run("git", "tag", "v1")
	w.run("sh", "-ec", `for n in $(seq 17); do
		mesh task add "Step $n"; git commit --quiet --allow-empty -m "Work on task-$n"; mesh task done task-$n --summary "Took step $n"
		git commit --quiet --allow-empty -m "Tidy $n"; git commit --quiet --allow-empty -m "Polish $n"
	done`)
	w.mesh("init", "--yes", "--agents", "claude-code")
	w.mesh("add", "We keep a secret plan", "--type", "decision", "--private")
	b := w.open("tasks")
	b.press("l]")
	b.sees("16–17 of 17")
	b.until("document.activeElement.id == 'task-2'")

	b.visit("changelog")
	b.press("v")
	b.sees("17 finished, 0 decisions and 34 other commits since v1")
	b.sees("Show 1 private")
	w.mesh("add", "We use integer cents "+hostile, "--type", "decision")
	w.mesh("task", "reopen", "task-1")
	check(t, w.Commit("b.go", "package a", "More on task-1 "+hostile))
	b.sees("16 finished, 1 decision and 36 other commits") // the reopened task no longer counts
	b.sees("cents " + hostile)
	b.sees("task-1 " + hostile)
	const entries = "[...document.querySelectorAll('.day li')].map(li => li.innerText)"
	seen := map[string]bool{}
	for _, label := range []string{"1–50 of 53", "51–53 of 53"} {
		b.sees(label)
		for _, entry := range evaluate[[]string](b, entries) {
			seen[entry] = true
		}
		b.press("]")
	}
	if len(seen) != 53 {
		t.Errorf("the pages have %d different entries", len(seen))
	}

	if copied, printed := b.copyChangelog(), w.mesh("log", "--since", "v1"); copied != printed {
		t.Errorf("copied\n%s\nbut mesh log prints\n%s", copied, printed)
	}
}

func (b tab) copyChangelog() string {
	b.t.Helper()
	_, err := chromedp.Call(b.devTools(), browser.SetPermission, browser.SetPermissionParams{Permission: &browser.PermissionDescriptor{Name: "clipboard-read"}, Setting: browser.PermissionSettingGranted})
	check(b.t, err)
	b.press("c")
	b.told("Copied")
	return evaluate[string](b, "navigator.clipboard.readText()")
}
