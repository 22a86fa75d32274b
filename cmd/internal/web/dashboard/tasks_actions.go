package dashboard

import (
	"mesh/engine/ops/tasks"
	"mesh/engine/task"
)

func addTask(r *request) (string, error) {
	changed, err := r.engine.Tasks.Create(r.ctx, r.caller, task.Draft{
		Title:       r.Value("title"),
		Description: r.Value("description"),
		Kind:        task.Kind(r.Value("kind")),
		Priority:    task.Priority(r.Value("priority")),
		ParentID:    r.Value("goal"),
		DependsOn:   r.list("after", ","),
		Tags:        r.list("tags", ","),
		LocalOnly:   r.Value("local") != "",
	})
	if err != nil {
		return "", err
	}
	if changed.Item.LocalOnly {
		changed.Warnings = append(changed.Warnings, "it is private, so it shows only with the private tasks")
	}
	return taskNotice("added", changed), nil
}

func editTask(r *request) (string, error) {
	changed, err := r.engine.Tasks.Update(r.ctx, r.caller, task.Edit{
		ItemID:      r.Value("id"),
		Title:       r.Value("title"),
		Priority:    task.Priority(r.Value("priority")),
		Note:        r.Value("note"),
		Description: ifSent(r, "description", r.Value("description")),
		DependsOn:   r.list("after", ","),
	})
	if err != nil {
		return "", err
	}
	return taskNotice("saved", changed), nil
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
	verb := string(status)
	switch status {
	case task.InProgress:
		verb = "started"
	case task.Todo:
		verb = "put back"
	}
	return taskNotice(verb, changed), nil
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
	return taskNotice("finished", changed), nil
}

func taskNotice(verb string, changed tasks.ChangeReply) string {
	return withNotes(verb+" "+changed.Item.ShortID, changed.Warnings)
}
