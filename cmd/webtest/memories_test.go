//go:build web

package webtest

import (
	"fmt"
	"slices"
	"testing"
)

type storedMemory struct {
	ID, Content string
	Type        string `json:"memory_type"`
	Tags        []string
	Pinned      bool
}

func (w world) remember(args ...string) (id string) {
	w.t.Helper()
	var reply struct {
		ID string `json:"memory_id"`
	}
	w.decode(&reply, append([]string{"add"}, args...)...)
	return reply.ID
}

func (w world) stored(id string) storedMemory {
	w.t.Helper()
	var reply struct{ Memory storedMemory }
	w.decode(&reply, "history", id)
	return reply.Memory
}

func (b tab) listsMemories(n int) {
	b.t.Helper()
	b.until(fmt.Sprintf("document.querySelectorAll('#found > li').length == %d", n))
}

func TestAWrongMemoryIsFoundAndCorrected(t *testing.T) {
	b := furnished(t).open("memories")
	b.press("/how long do guests keep their basket")
	b.until("location.search.endsWith('basket') && document.querySelector('[data-item]')?.innerText.includes('14 days')")
	b.press("\x1bje")
	b.dialogIsOpen("edit")
	evaluate[bool](b, "{ const t = document.activeElement; t.setSelectionRange(t.value.indexOf('14'), t.value.indexOf('14') + 2); true }")
	b.press("30")
	b.inspectAsItIs("memories-edit")
	b.click("#edit .primary")
	b.told("Saved")
	b.sees("kept for 30 days")
	b.press("\r")
	b.until("document.querySelector('del')?.innerText == '14' && document.querySelector('ins').innerText == '30'")
	b.inspectAsItIs("memories-history")

	b.press("f")
	b.dialogIsOpen("confirm")
	b.press("y")
	b.told("Forgotten")
	b.sees("Coupons do not stack")
	b.lacks("kept for 30 days")

	// A pin is no word on whether it still holds.
	b.click("[name=stale]")
	b.listsMemories(1)
	b.press("ji")
	b.told("Pinned")
	b.sees("Retry five times before giving up")
	b.press("c")
	b.sees("Nothing matches")

	for filter, n := range map[string]int{"pinned=1": 2, "private=only": 1, "author=gemini-cli": 1, "type=decision&tag=db": 1, "q=migrations&pinned=1": 1, "q=contract&private=only": 1} {
		b.visit("memories?" + filter)
		b.listsMemories(n)
	}
	b.inspect("memories?q=redis+port", "memories-weak")
	b.sees("Weak matches")
	b.visit("memories?q=contract")
	b.lacks("ends in March")
}

func TestAnEditChangesOnlyWhatWasEdited(t *testing.T) {
	w := newWorld(t)
	id := w.remember("First line\nsecond line "+hostile, "--tags", "<i>a</i>", "--file", "<u>.go")
	b := w.open("memories")
	b.sees(hostile)
	b.sees("#<i>a</i>")
	b.sees("<u>.go")
	b.press("je")
	b.dialogIsOpen("edit")
	w.mesh("update", id, "Another process rewrote it", "--type", "decision", "--pin")
	b.sees("Another process")
	b.press("\t\tops, db\r")
	b.told("Saved")
	if m := w.stored(id); m.Content != "Another process rewrote it" || m.Type != "decision" || !m.Pinned || !slices.Equal(m.Tags, []string{"ops", "db"}) {
		t.Errorf("it became %+v", m)
	}

	b.visit("memories?id=" + id)
	b.sees("onerror=console.error(1)>")
	b.press("e")
	b.dialogIsOpen("edit")
	b.press("\rand a line")
	b.click("#edit .primary")
	b.told("Saved")
	if m := w.stored(id); m.Content != "Another process rewrote it\nand a line" {
		t.Errorf("it became %q", m.Content)
	}
}

func TestAddingShowsWhatItConflictsWithOrResembles(t *testing.T) {
	w := newWorld(t)
	b := w.open("memories")
	add := func(text string) {
		b.press("n")
		b.dialogIsOpen("add")
		b.press(text)
		b.click("#add .primary")
		b.told("Remembered")
	}
	add("The staging database listens on port 5433")
	b.listsMemories(1)
	old := w.remember("Releases are announced in the team chat by the release manager")
	add("The staging database listens on port 6432")
	b.until("document.querySelector('#rivals')?.innerText.includes('5433')")
	b.press("s")
	b.sees("These two disagree")

	b.visit("memories")
	add("The release manager announces each release in the team chat, with its changelog")
	b.sees("Similar memories")
	b.inspectAsItIs("memories-similar")
	b.click("#similar button")
	b.told("Replaced")
	b.visit("memories?id=" + old)
	b.sees("no longer holds")
}

func TestTheAuditLeadsToWhatWasTouched(t *testing.T) {
	w := newWorld(t)
	w.remember("Deploys are on Tuesdays " + hostile)
	w.mesh("task", "add", "Write the runbook")
	b := w.open("audit")
	b.until("document.querySelector('tbody a[href$=\"tasks?id=task-1\"]')")
	b.press("/l")
	b.until("location.search == '?action=learn' && document.querySelectorAll('tbody tr').length == 1")
	b.click("tbody a")
	b.sees(hostile)
}
