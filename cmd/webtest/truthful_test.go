//go:build web

package webtest

import (
	"fmt"
	"strings"
	"testing"
)

func TestAnEditDoesNotOverwriteANewerText(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, w world) {
		id := w.asCodex().remember("Deploys are on Tuesdays")
		w.mesh("task", "add", "Write the runbook")
		b := w.open("memories")
		b.press("je")
		b.dialogIsOpen("edit")
		b.fill("#edit [name=content]", "Deploys are on Tuesdays and Fridays")
		newer := "Deploys are paused " + hostile
		w.asCodex().mesh("update", id, newer)
		b.click("#edit .primary")
		b.told("“What agents should know” was changed while you were editing")
		b.shows("#edit .fault", newer)
		b.until("document.activeElement.value == 'Deploys are on Tuesdays and Fridays'")
		b.inspectAsItIs("memories-newer")
		if got := w.stored(id).Content; got != newer {
			t.Errorf("it became %q", got)
		}
		b.click("#edit .primary")
		b.told("Saved")
		b.sees("and Fridays")
		b.undo("Edited")
		b.sees(newer)

		b.visit("tasks")
		b.press("je")
		b.fill("#edit [name=title]", "Write the short runbook")
		w.mesh("task", "edit", "task-1", "--title", "Write two runbooks")
		b.press("\r")
		b.told("“Title” was changed")
		b.shows("#edit .fault", "Write two runbooks")
	})
}

func TestTheLoserComesBackWhenTheWinnerIsForgotten(t *testing.T) {
	w := newWorld(t)
	loser := w.remember("The staging database listens on port 5433")
	winner := w.remember("The staging database listens on port 6432")
	b := w.open("review")
	b.press("c")
	b.told("Kept the new one")
	b.visit("memories?id=" + winner)
	b.press("fy")
	b.told("Forgotten")
	b.shows("#undo", "Bring back")
	b.press("z")
	b.told("Brought back 1 memory")
	w.knows(map[string]bool{"5433": true})

	// Its own page offers that too, whoever forgot the winner.
	winner = w.remember("The staging database listens on port 7000", "--supersedes", loser)
	w.mesh("forget", winner, "--yes")
	b.visit("memories?retired=1")
	b.press("j\r")
	b.sees("has been forgotten")
	b.inspectAsItIs("memories-stranded")
	b.press("b")
	b.told("Brought back")
	w.knows(map[string]bool{"5433": true})

	// While the winner is there, the two are compared again.
	w.remember("The staging database listens on port 8000", "--supersedes", loser)
	b.sees("no longer holds")
	b.press("b")
	b.sees("These two disagree")
	b.undo("Reopened a conflict")
	w.knows(map[string]bool{"5433": false, "8000": true})
}

func TestAPinIsToldWhetherItFits(t *testing.T) {
	w := newWorld(t)
	long := w.remember("The release checklist: " + strings.Repeat("check the dashboards, then warn the support team, ", 50))
	short := w.remember("Deploys are on Tuesdays")
	private := w.remember("The contract ends in March", "--private")
	b := w.open("memories")
	for _, pin := range []struct{ id, told string }{
		{short, "Pinned 1 memory"},
		{long, "it does not fit in the brief's 500 tokens"},
		{private, "leaves it out, as private"},
	} {
		b.visit("memories?private=1&id=" + pin.id)
		b.press("i")
		b.told(pin.told)
	}
	if brief := w.asCodex().mesh("brief"); !strings.Contains(brief, "Tuesdays") || strings.Contains(brief, "checklist") {
		t.Errorf("the brief is\n%s", brief)
	}
	b.visit("overview")
	b.shows("#pins", "no room for 1 pinned memory")
	b.click("#pins a")
	b.shows("#m-"+long, "not in the brief: no room")

	b.press("n")
	b.fill("#add [name=content]", "The incident checklist: "+strings.Repeat("page the owner, then write down the time, ", 60))
	b.click("#add [name=pinned]")
	b.click("#add .primary")
	b.told("does not fit")
}

func TestAConfirmedGuessIsLiveAgain(t *testing.T) {
	w := newWorld(t)
	w.remember("The cache is the cause of the slow checkout", "--confidence", "0.1")
	b := w.open("memories?stale=1")
	b.sees("low confidence")
	b.press("jc")
	b.told("Confirmed")
	b.sees("Nothing matches")
	if brief := w.asCodex().mesh("brief"); !strings.Contains(brief, "slow checkout") {
		t.Errorf("the brief is\n%s", brief)
	}
	b.undo("Confirmed")
	b.sees("low confidence")
}

func TestAMistakeIsToldUnderTheFieldsLabel(t *testing.T) {
	inEachBrowser(t, func(_ *testing.T, w world) {
		w.mesh("agents", "add", "--name", "backend")
		w.mesh("task", "add", "Write the runbook")
		b := w.open("memories")
		for _, m := range []struct{ page, opens, filled, field, value, told string }{
			{"memories", "n", "", "content", " ", "“What agents should know” is empty"},
			{"memories", "n", "content", "ttl_days", "99999", "“Days until it fades” is 99999"},
			{"memories", "n", "content", "tags", strings.Repeat("x", 200), "“Tags”: a tag is longer"},
			{"tasks", "n", "title", "depends_on", "task-9", "“Depends on”: no task or goal is called"},
			{"tasks", "n", "title", "parent", "goal-9", "“Part of”: no task or goal is called"},
			{"tasks", "je", "", "title", " ", "“Title” is empty"},
			{"tasks", "jf", "", "summary", " ", "“What was done” is empty"},
			{"mail", "n", "payload", "recipient", "nobody", "“To”: unknown recipient"},
			{"mail", "n", "recipient", "payload", " ", "“Message” is empty"},
			{"agents", "s", "", "folder", "missing", "“Folder”: "},
		} {
			b.visit(m.page)
			b.press(m.opens)
			b.until("document.querySelector('main dialog[open]')")
			if m.filled != "" {
				b.fill("dialog[open] [name="+m.filled+"]", "backend")
			}
			b.fill("dialog[open] [name="+m.field+"]", m.value)
			b.click("dialog[open] .primary")
			if m.page == "mail" {
				b.agree()
			}
			b.told(m.told)
			b.shows("dialog[open] .fault", m.told)
			b.until(fmt.Sprintf("document.activeElement.matches('[name=%s][aria-invalid]')", m.field))
		}
		b.visit("changelog?until=soon")
		b.shows("[role=alert]", "“Until” \"soon\" is not")
		b.until("document.querySelector('[name=until]').value == 'soon'")
	})
}
