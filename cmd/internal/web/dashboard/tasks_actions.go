package dashboard

import (
	"strings"

	"mesh/engine"
	"mesh/engine/task"
)

func addTask(r *request) (string, error) {
	changed, err := r.engine.CreateTask(r.ctx, r.caller, task.Draft{
		Title: r.Value("title"), Description: r.Value("description"), Kind: task.Kind(r.Value("kind")), Priority: task.Priority(r.Value("priority")),
		ParentID: r.Value("goal"), DependsOn: commaList(r.Value("after")), Tags: commaList(r.Value("tags")), LocalOnly: r.Value("local") != "",
	})
	if changed.Item.LocalOnly {
		changed.Warnings = append(changed.Warnings, "it is private, so it shows only with the private tasks")
	}
	return taskNotice("added", changed), err
}

// editTask leaves alone the fields that were not sent, which an agent may have changed in the meantime.
func editTask(r *request) (string, error) {
	edit := task.Edit{ItemID: r.Value("id"), Title: r.Value("title"), Priority: task.Priority(r.Value("priority")), Note: r.Value("note")}
	if r.Form.Has("description") {
		edit.Description = new(r.Value("description"))
	}
	if r.Form.Has("after") {
		edit.DependsOn = commaList(r.Value("after"))
	}
	changed, err := r.engine.UpdateTask(r.ctx, r.caller, edit)
	return taskNotice("saved", changed), err
}

func moveTask(r *request) (string, error) {
	status := task.Status(r.Value("status"))
	changed, err := r.engine.UpdateTask(r.ctx, r.caller, task.Edit{ItemID: r.Value("id"), Status: status, Note: r.Value("note")})
	switch status {
	case task.InProgress:
		return taskNotice("started", changed), err
	case task.Todo:
		return taskNotice("put back", changed), err
	default:
		return taskNotice(string(status), changed), err
	}
}

func finishTask(r *request) (string, error) {
	changed, err := r.engine.CompleteTask(r.ctx, r.caller, task.Completion{ItemID: r.Value("id"), Summary: r.Value("summary"), Evidence: commaList(r.Value("evidence"))})
	return taskNotice("finished", changed), err
}

func taskNotice(verb string, changed engine.ChangedItem) string {
	return strings.Join(append([]string{verb + " " + changed.Item.ShortID}, changed.Warnings...), "; ")
}

// commaList is empty, and not nil, for no text.
func commaList(text string) []string {
	list := []string{}
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			list = append(list, item)
		}
	}
	return list
}
