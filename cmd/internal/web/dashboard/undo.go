package dashboard

import (
	"errors"
	"slices"
	"sync"

	"mesh/engine/memory"
	"mesh/engine/task"
)

// undoStep is something that the person did, and the way back. The dashboard keeps these, so they outlast any redraw or page.
type undoStep struct {
	ID     int
	What   string // was done. It quotes no text, which may be private or forgotten by the time that this is shown.
	Button string
	run    action
	rows   []string // the memories and tasks whose text it may hold
}

// undoLog is the latest steps in each project, oldest first.
type undoLog struct {
	mu     sync.Mutex
	steps  map[string][]undoStep
	lastID int
}

func (l *undoLog) push(project string, step undoStep) {
	const kept = 100
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lastID++
	step.ID = l.lastID
	steps := l.steps[project]
	steps = append(steps, step)
	l.steps[project] = slices.Delete(steps, 0, max(0, len(steps)-kept))
}

func (l *undoLog) latest(project string) *undoStep {
	l.mu.Lock()
	defer l.mu.Unlock()
	steps := l.steps[project]
	if len(steps) == 0 {
		return nil
	}
	return new(steps[len(steps)-1])
}

// pop takes the latest step off, if it is the one that the person was shown.
func (l *undoLog) pop(project string, id int) (undoStep, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	steps := l.steps[project]
	last := len(steps) - 1
	if last < 0 || steps[last].ID != id {
		return undoStep{}, false
	}
	step := steps[last]
	l.steps[project] = slices.Delete(steps, last, last+1) // which lets go of its text
	return step, true
}

// rows lists what the steps of a project are about.
func (l *undoLog) rows(project string) (ids []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, step := range l.steps[project] {
		ids = append(ids, step.rows...)
	}
	return ids
}

// drop removes the steps that are about any of some rows.
func (l *undoLog) drop(project string, ids []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.steps[project] = slices.DeleteFunc(l.steps[project], func(step undoStep) bool {
		return slices.ContainsFunc(step.rows, func(id string) bool { return slices.Contains(ids, id) })
	})
}

// dropForgottenSteps lets go of the text of whatever has been forgotten, by anyone. Such a step could only be refused.
func (r *request) dropForgottenSteps() error {
	rows := r.undoLog.rows(r.undoKey)
	if len(rows) == 0 {
		return nil
	}
	gone, err := r.engine.Review.Gone(r.ctx, r.caller, rows)
	if err != nil {
		return err
	}
	r.undoLog.drop(r.undoKey, gone)
	return nil
}

// Undo is the step that the Undo button takes back, or nil.
func (r *request) Undo() *undoStep { return r.undoLog.latest(r.undoKey) }

// canUndo notes how to take back what an action has just done to some memories or tasks.
func (r *request) canUndo(what string, undo func(*request) error, rows ...string) {
	reviewed := r.reviewed
	r.undoLog.push(r.undoKey, undoStep{What: what, Button: "Undo", rows: rows, run: func(r *request) (string, error) {
		if err := undo(r); err != nil {
			return "", err
		}
		if reviewed != "" && r.Value("page") == "review" {
			r.next = r.Link("review", "kind", r.Value("kind"), "next", reviewed)
		}
		return "Undone: " + lowerFirst(what), nil
	}})
}

func undoMemories(reversal memory.Reversal) func(*request) error {
	return func(r *request) error { return r.engine.Memories.Undo(r.ctx, r.caller, reversal) }
}

func undoTask(reversal task.Reversal) func(*request) error {
	return func(r *request) error { return r.engine.Tasks.Undo(r.ctx, r.caller, reversal) }
}

// undoLatest drops a step even if it fails, or it would bar the way to the earlier ones.
func undoLatest(r *request) (string, error) {
	step, found := r.undoLog.pop(r.undoKey, r.number("step"))
	if !found {
		return "", errors.New("nothing was undone, because something else has been done since: look at the button again")
	}
	return step.run(r)
}
