// Package tasks is the operations on a project's tasks and goals, and on the changelog that is made from them.
package tasks

import (
	"context"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/project"
	"mesh/engine/task"
	"mesh/engine/team"
)

// Ops carries the operations out.
type Ops struct {
	projects *project.Projects
}

// New returns the operations on some projects' tasks.
func New(projects *project.Projects) *Ops {
	return &Ops{projects: projects}
}

// ChangeReply is the reply to any change of a task or goal.
type ChangeReply struct {
	task.Changed
	project.Scope
}

// change makes one change to an item, in a ledger that is level with git.
func (o *Ops) change(ctx context.Context, c caller.Caller, action string, apply func(*project.Project) (task.Changed, error)) (reply ChangeReply, err error) {
	p, err := o.projects.Begin(ctx, c, action, project.Writes)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)
	p.Refresh(ctx)

	changed, err := apply(p)
	if err != nil {
		return reply, err
	}
	p.Touched(changed.Item.ID)
	p.RefreshStandings(ctx)
	return ChangeReply{changed, p.QuotingScope()}, nil
}

// Create adds a task or a goal.
func (o *Ops) Create(ctx context.Context, c caller.Caller, draft task.Draft) (ChangeReply, error) {
	return o.change(ctx, c, "task_create", func(p *project.Project) (task.Changed, error) {
		return p.Tasks.Create(p.Caller, draft)
	})
}

// Update edits an item or changes its status.
func (o *Ops) Update(ctx context.Context, c caller.Caller, edit task.Edit) (ChangeReply, error) {
	return o.change(ctx, c, "task_update", func(p *project.Project) (task.Changed, error) {
		if strings.EqualFold(string(edit.Status), string(task.Done)) {
			edit.Touched = uncommittedWork(ctx, p, edit.ItemID, nil)
			edit.Origin = p.Origin(ctx)
		}
		return p.Tasks.Update(p.Caller, edit)
	})
}

// Complete finishes an item.
func (o *Ops) Complete(ctx context.Context, c caller.Caller, completion task.Completion) (ChangeReply, error) {
	return o.change(ctx, c, "task_complete", func(p *project.Project) (task.Changed, error) {
		completion.Touched = uncommittedWork(ctx, p, completion.ItemID, completion.Evidence)
		completion.Origin = p.Origin(ctx)
		return p.Tasks.Complete(p.Caller, completion)
	})
}

// Undo takes back a person's change to an item.
func (o *Ops) Undo(ctx context.Context, c caller.Caller, reversal task.Reversal) error {
	_, err := o.change(ctx, c, "undo", func(p *project.Project) (task.Changed, error) {
		return p.Tasks.Undo(p.Caller, reversal)
	})
	return err
}

// ForgetReply says which item was erased.
type ForgetReply struct {
	task.Forgotten
	project.Scope
}

// Forget erases a task or a goal for good.
func (o *Ops) Forget(ctx context.Context, c caller.Caller, name string) (reply ForgetReply, err error) {
	p, err := o.projects.Begin(ctx, c, "task_forget", project.Erases)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	forgotten, err := p.Tasks.Forget(p.Caller, name)
	if err != nil {
		return reply, err
	}
	p.Touched(forgotten.ID)
	forgotten.Warnings = append(forgotten.Warnings, team.Of(p).RemovalNotes(forgotten.ID)...)
	return ForgetReply{forgotten, p.Scope()}, nil
}
