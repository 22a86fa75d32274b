//go:build web

package webtest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

type storedTask struct {
	Status, Summary string
	Tags            []string
	Parent          string `json:"parent_id"`
	ID              string
	ClaimedBy       string `json:"claimed_by"`
	CompletedBy     string `json:"completed_by"`
}

func (w world) task(name string) storedTask {
	w.t.Helper()
	var reply struct{ Item storedTask }
	w.decode(&reply, "task", "show", name)
	return reply.Item
}

func TestAClosedGoalIsUnderClosedWork(t *testing.T) {
	w := newWorld(t)
	w.mesh("task", "add", "Launch in Norway", "--kind", "goal")
	w.mesh("task", "add", "Launch in Sweden", "--kind", "goal")
	w.mesh("task", "done", "goal-2", "--summary", "It is live")
	b := w.open("tasks?id=goal-1")
	b.press("x")
	b.told("Cancelled goal-1")
	b.visit("tasks")
	b.shows("#done", "Sweden")
	b.press("c")
	b.shows("#cancelled", "Norway")
	b.press("lr")
	b.told("Reopened goal-1")
	b.shows("#goals", "Norway")
}

func TestATasksGoalAndTagsAreEdited(t *testing.T) {
	w := newWorld(t)
	w.mesh("task", "add", "Launch in Norway", "--kind", "goal")
	w.mesh("task", "add", "Launch in Sweden", "--kind", "goal")
	w.mesh("task", "add", "Translate the checkout", "--parent", "goal-1", "--tags", "ui")
	w.mesh("task", "add", "Guide the builders")
	b := w.open("tasks")
	b.press("le")
	b.until("document.querySelector('#edit [name=parent]').value == 'goal-1' && document.querySelector('#edit [name=tags]').value == 'ui'")
	b.fill("#edit [name=parent]", "task-1")
	b.fill("#edit [name=tags]", "ui, Words")
	b.press("\r")
	b.told("“Part of”: task-1 cannot be under task-1")
	b.inspectAsItIs("tasks-edit")
	b.fill("#edit [name=parent]", "goal-2")
	b.press("\r")
	b.told("Saved task-1")
	if got := w.task("task-1"); got.Parent != w.task("goal-2").ID || !slices.Equal(got.Tags, []string{"ui", "words"}) {
		t.Errorf("it became %+v", got)
	}
	b.undo("Saved task-1")
	b.shows("#task-1", "Norway")
	b.lacks("#words")

	b.press("/#ui") // which "builders" has, but not as a tag
	b.lacks("builders")
	b.sees("Translate")
}

func TestAMoveOnTheBoardIsUndone(t *testing.T) {
	w := newWorld(t)
	codex := w.asCodex()
	codex.mesh("task", "add", "Add jitter")
	codex.mesh("task", "start", "task-1")
	b := w.open("tasks?id=task-1")
	b.press("x")
	b.told("Cancelled")
	b.undo("Cancelled task-1")
	if got := w.task("task-1"); got.Status != "in_progress" || got.ClaimedBy != "codex" {
		t.Errorf("it became %+v", got)
	}

	codex.mesh("task", "done", "task-1", "--summary", "Up to a second")
	b.sees("Reopen")
	b.press("r")
	b.told("Reopened")
	b.undo("Reopened task-1")
	if log := w.mesh("log"); w.task("task-1").CompletedBy != "codex" || !strings.Contains(log, "Up to a second") {
		t.Errorf("the changelog is\n%s", log)
	}

	// An undo does not overwrite what was done since.
	b.press("r")
	b.told("Reopened")
	codex.mesh("task", "start", "task-1")
	b.press("z")
	b.told("changed again since")
}

func TestLastMonthsChangelogHasAnEnd(t *testing.T) {
	w := newWorld(t)
	now := time.Now()
	first := time.Date(now.Year(), now.Month(), 1, 12, 0, 0, 0, time.Local)
	lastDay := first.AddDate(0, 0, -1)
	rows := []string{"content,memory_type,created_at"}
	for text, at := range map[string]time.Time{"We chose Postgres": first.AddDate(0, -1, -1), "We chose Redis": lastDay, "We chose Kafka": now} {
		rows = append(rows, text+",decision,"+at.Format(time.RFC3339))
	}
	file := filepath.Join(t.TempDir(), "decisions.csv")
	check(t, os.WriteFile(file, []byte(strings.Join(rows, "\n")), 0o600))
	w.mesh("import", file)
	w.mesh("task", "add", "Ship it")
	w.mesh("task", "done", "task-1", "--summary", "It is out")

	b := w.open("changelog")
	b.click(".tabs a[href*=until]")
	b.sees("0 finished, 1 decision")
	b.sees("Redis")
	since := first.AddDate(0, -1, 0).Format(time.DateOnly)
	if copied, printed := b.copyChangelog(), w.mesh("log", "--since", since, "--until", lastDay.Format(time.DateOnly)); copied != printed {
		t.Errorf("copied\n%s\nbut mesh log prints\n%s", copied, printed)
	}

	b.fill("[name=since]", "365d")
	b.press("\r")
	b.sees("0 finished, 2 decisions")
	b.lacks("Kafka")
}
