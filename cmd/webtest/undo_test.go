//go:build web

package webtest

import "testing"

// isRefusedUndo presses the key for a step that something else has overtaken.
func (b tab) isRefusedUndo(what string) {
	b.t.Helper()
	b.shows("#undo", what)
	b.press("z")
	b.told("othing was")
}

func TestAnUndoDoesNotOverwriteALaterChange(t *testing.T) {
	w := furnished(t)
	b := w.open("agents?name=reports")
	b.fill("[name=group]", "shop")
	b.click("#settings .primary")
	b.told("Saved reports")
	w.mesh("agents", "add", "../reports", "--group", "ops")
	b.isRefusedUndo("Changed an agent")

	var open struct{ Contradictions []struct{ ID string } }
	w.remember("The import times out after 30 seconds")
	w.remember("The import times out after 90 seconds")
	w.decode(&open, "conflicts")
	conflict := open.Contradictions[0].ID
	b.visit("review?id=" + conflict)
	b.press("c")
	b.told("Kept the new one")
	w.mesh("conflicts", "--resolve", conflict, "--keep", "existing")
	b.isRefusedUndo("Kept the new one")
	w.knows(map[string]bool{"after 30 seconds": true, "after 90 seconds": false})
}

func TestAnAdditionStaysOnceItIsTakenUp(t *testing.T) {
	w := newWorld(t)
	b := w.open("memories")
	b.press("n")
	b.fill("#add [name=content]", "Deploys are on Tuesdays")
	b.click("#add .primary")
	b.told("Remembered")
	w.asCodex().mesh("update", evaluate[string](b, "document.querySelector('[data-open=edit]').dataset.id"), "Deploys are on Fridays")
	b.isRefusedUndo("Added a memory")
	w.knows(map[string]bool{"Fridays": true})

	b.visit("tasks")
	b.press("n")
	b.fill("#add [name=title]", "Write the runbook")
	b.click("#add .primary")
	b.told("Added task-1")
	w.asCodex().mesh("task", "start", "task-1")
	b.isRefusedUndo("Added task-1")
	if status := w.task("task-1").Status; status != "in_progress" {
		t.Errorf("it is %s", status)
	}
}

func TestForgottenTextLeavesThePageAndTheUndoLog(t *testing.T) {
	w := newWorld(t)
	w.remember("Backups are daily")
	id := w.remember("The contract ends in March")
	b := w.open("memories")
	b.press("jji")
	b.told("Pinned")
	b.press("kr")
	b.told("Retired")

	b.visit("memories?retired=1&id=" + id)
	b.press("b")
	b.told("Brought back")
	b.visit("memories")
	b.press("je")
	b.dialogIsOpen("edit")
	evaluate[bool](b, "document.querySelector('#edit').close(); true")
	b.click("#m-" + id + " .danger")
	b.agree()
	b.told("Forgotten")
	b.shows("#undo", "Pinned")
	b.until("!document.documentElement.outerHTML.includes('March') && !document.querySelector('#edit textarea').value")
}
