package engine

import (
	"context"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/changelog"
	"mesh/engine/task"
)

// ChangedItem is the reply to any change of a task or goal.
type ChangedItem struct {
	task.Changed
	Scope
}

func changeItem(ctx context.Context, e *Engine, c caller.Caller, action string, change func(*Project) (task.Changed, error)) (ChangedItem, error) {
	return audited(ctx, e.Ledger, c, action, Writes, func(p *Project) (ChangedItem, error) {
		changed, err := change(p)
		p.touched(changed.Item.ID)
		return ChangedItem{changed, p.quoting()}, err
	})
}

// CreateTask adds a task or a goal.
func (e *Engine) CreateTask(ctx context.Context, c caller.Caller, draft task.Draft) (ChangedItem, error) {
	return changeItem(ctx, e, c, "task_create", func(p *Project) (task.Changed, error) { return p.Tasks.Create(p.Caller, draft) })
}

// UpdateTask edits an item or changes its status.
func (e *Engine) UpdateTask(ctx context.Context, c caller.Caller, edit task.Edit) (ChangedItem, error) {
	return changeItem(ctx, e, c, "task_update", func(p *Project) (task.Changed, error) {
		if strings.EqualFold(string(edit.Status), string(task.Done)) {
			edit.Touched = p.uncommittedWork(ctx, edit.ItemID, nil)
		}
		return p.Tasks.Update(p.Caller, edit)
	})
}

// CompleteTask finishes an item.
func (e *Engine) CompleteTask(ctx context.Context, c caller.Caller, done task.Completion) (ChangedItem, error) {
	return changeItem(ctx, e, c, "task_complete", func(p *Project) (task.Changed, error) {
		done.Touched = p.uncommittedWork(ctx, done.ItemID, done.Evidence)
		return p.Tasks.Complete(p.Caller, done)
	})
}

// ForgottenItem is ForgetTask's reply.
type ForgottenItem struct {
	task.Forgotten
	Scope
}

// ForgetTask erases a task or a goal for good.
func (e *Engine) ForgetTask(ctx context.Context, c caller.Caller, name string) (ForgottenItem, error) {
	return audited(ctx, e.Project, c, "task_forget", Erases, func(p *Project) (ForgottenItem, error) {
		forgotten, err := p.Tasks.Forget(p.Caller, name)
		if err != nil {
			return ForgottenItem{}, err
		}
		p.touched(forgotten.ID)
		forgotten.Warnings = append(forgotten.Warnings, e.teamCopies(p, forgotten.ID)...)
		return ForgottenItem{forgotten, p.scope()}, nil
	})
}

// ListedItems is ListTasks' reply.
type ListedItems struct {
	task.Listed
	Scope
}

// ListTasks lists tasks and goals.
func (e *Engine) ListTasks(ctx context.Context, c caller.Caller, listing task.Listing) (ListedItems, error) {
	return audited(ctx, e.Ledger, c, "task_list", Reads, func(p *Project) (ListedItems, error) {
		listed, err := p.Tasks.List(p.Caller, listing)
		return ListedItems{listed, p.quoting()}, err
	})
}

// ShownItem is ShowTask's reply.
type ShownItem struct {
	task.Shown
	Scope
}

// ShowTask returns an item with its history.
func (e *Engine) ShowTask(ctx context.Context, c caller.Caller, name string) (ShownItem, error) {
	return audited(ctx, e.Ledger, c, "task_show", Reads, func(p *Project) (ShownItem, error) {
		p.Caller.Reviewing = !c.IsAgent()
		shown, err := p.Tasks.Show(p.Caller, name)
		p.touched(shown.Item.ID)
		return ShownItem{shown, p.quoting()}, err
	})
}

// Logged is Log's reply.
type Logged struct {
	changelog.Log
	Scope
}

// Log makes the changelog.
func (e *Engine) Log(ctx context.Context, c caller.Caller, request changelog.Request) (Logged, error) {
	return audited(ctx, e.Ledger, c, "log", Reads, func(p *Project) (Logged, error) {
		log, err := changelog.Build(ctx, p.Caller, request, p.Tasks, p.Memories, p.Repo)
		return Logged{log, p.quoting()}, err
	})
}
