package dashboard

import (
	"errors"

	"mesh/engine/field"
	"mesh/engine/ops/tasks"
	"mesh/engine/task"
)

func addTask(r *request) (string, error) {
	changed, err := r.engine.Tasks.Create(r.ctx, r.caller, task.Draft{
		Title:       r.Value("title"),
		Description: r.Value("description"),
		Kind:        task.Kind(r.Value("kind")),
		Priority:    task.Priority(r.Value("priority")),
		ParentID:    r.Value("parent"),
		DependsOn:   r.list("depends_on", ","),
		Tags:        r.list("tags", ","),
		LocalOnly:   r.Value("local_only") != "",
	})
	if err != nil {
		return "", err
	}
	if changed.Item.LocalOnly {
		changed.Warnings = append(changed.Warnings, "it is private, so it shows only with the private tasks")
	}
	r.canUndo("Added "+changed.Item.ShortID, cancelAdded(changed.Item.ID, changed.Item.Status), changed.Item.ID)
	return withNotes("Added "+changed.Item.ShortID, changed.Warnings), nil
}

// cancelAdded undoes an addition, unless someone has taken the task up since.
func cancelAdded(id string, status task.Status) func(*request) error {
	return func(r *request) error {
		shown := field.Values{"status": string(status)}
		_, err := r.engine.Tasks.Update(r.ctx, r.caller, task.Edit{ItemID: id, Status: task.Cancelled, Shown: shown})
		if _, isChanged := errors.AsType[field.Changed](err); isChanged {
			return field.ErrChangedSince
		}
		return err
	}
}

func editTask(r *request) (string, error) {
	if r.changesNothing() {
		return "Nothing was changed", nil
	}
	if r.Form.Has("title") && r.Value("title") == "" { // to the engine, that would leave it as it is
		return "", field.Errorf("title", " is empty: give it some text")
	}
	changed, err := r.engine.Tasks.Update(r.ctx, r.caller, task.Edit{
		ItemID:      r.Value("id"),
		Title:       r.Value("title"),
		Priority:    task.Priority(r.Value("priority")),
		Note:        r.Value("note"),
		Description: ifSent(r, "description", r.Value("description")),
		DependsOn:   r.list("depends_on", ","),
		Tags:        r.list("tags", ","),
		Parent:      ifSent(r, "parent", r.Value("parent")),
		Shown:       r.shown(),
	})
	if err != nil {
		return "", err
	}
	return taskChanged(r, "Saved", changed), nil
}

func moveTask(r *request) (string, error) {
	status := task.Status(r.Value("status"))
	changed, err := r.engine.Tasks.Update(r.ctx, r.caller, task.Edit{
		ItemID: r.Value("id"),
		Status: status,
		Note:   r.Value("note"),
	})
	if err != nil {
		return "", err
	}
	return taskChanged(r, movedTo(status), changed), nil
}

func movedTo(status task.Status) string {
	switch status {
	case task.InProgress:
		return "Started"
	case task.Todo:
		return "Put back"
	case task.Blocked:
		return "Blocked"
	case task.Cancelled:
		return "Cancelled"
	case task.Reopened:
		return "Reopened"
	}
	return "Saved"
}

func finishTask(r *request) (string, error) {
	changed, err := r.engine.Tasks.Complete(r.ctx, r.caller, task.Completion{
		ItemID:   r.Value("id"),
		Summary:  r.Value("summary"),
		Evidence: r.list("evidence", ","),
	})
	if err != nil {
		return "", err
	}
	return taskChanged(r, "Finished", changed), nil
}

// taskChanged offers to undo a change, and says what it was.
func taskChanged(r *request, verb string, changed tasks.ChangeReply) string {
	done := verb + " " + changed.Item.ShortID
	r.canUndo(done, undoTask(changed.Reversal), changed.Item.ID)
	return withNotes(done, changed.Warnings)
}
