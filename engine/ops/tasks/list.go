package tasks

import (
	"context"

	"mesh/engine/caller"
	"mesh/engine/project"
	"mesh/engine/task"
)

// ListReply lists tasks and goals.
type ListReply struct {
	task.Listed
	project.Scope
}

// List lists tasks and goals with their commits.
func (o *Ops) List(ctx context.Context, c caller.Caller, listing task.Listing) (reply ListReply, err error) {
	p, err := o.projects.Begin(ctx, c, "task_list", project.Reads)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)
	p.Refresh(ctx)

	listed, err := p.Tasks.List(p.Caller, listing)
	if err != nil {
		return reply, err
	}
	return ListReply{listed, p.QuotingScope()}, nil
}

// Board lists a part of the tasks of each status, and of the goals.
func (o *Ops) Board(ctx context.Context, c caller.Caller, query task.BoardQuery) (board task.Board, err error) {
	p, err := o.projects.Begin(ctx, c, "task_list", project.Reads)
	if err != nil {
		return board, err
	}
	defer p.End(&err)
	p.Refresh(ctx)

	return p.Tasks.Board(p.Caller, query)
}

// Ref names a task or a goal.
type Ref struct {
	ItemID string `json:"item_id" required:"true" doc:"Such as task-3"`
}

// ShowReply is an item with its history.
type ShowReply struct {
	task.Shown
	project.Scope
}

// Show returns an item with its history.
func (o *Ops) Show(ctx context.Context, c caller.Caller, ref Ref) (reply ShowReply, err error) {
	p, err := o.projects.Begin(ctx, c, "task_show", project.Reads)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)
	p.Refresh(ctx)
	p.AllowReview()

	shown, err := p.Tasks.Show(p.Caller, ref.ItemID)
	if err != nil {
		return reply, err
	}
	p.Touched(shown.Item.ID)
	return ShowReply{shown, p.QuotingScope()}, nil
}

// Detail is an item with its history and the items that it is tied to.
type Detail struct {
	task.Shown
	task.Relations
}

// Detail is Show with the item's goal, subtasks and dependencies.
func (o *Ops) Detail(ctx context.Context, c caller.Caller, name string) (Detail, error) {
	reply, err := o.Show(ctx, c, Ref{ItemID: name})
	if err != nil {
		return Detail{}, err
	}
	p, err := o.projects.Open(ctx, c, project.Reads) // anew, since related items in quarantine stay hidden
	if err != nil {
		return Detail{}, err
	}
	related, err := p.Tasks.Relations(p.Caller, reply.Item)
	if err != nil {
		return Detail{}, err
	}
	return Detail{reply.Shown, related}, nil
}

// OpenGoals lists the most urgent of the goals that a task could be put under.
func (o *Ops) OpenGoals(ctx context.Context, c caller.Caller) ([]task.Item, error) {
	p, err := o.projects.Open(ctx, c, project.Reads)
	if err != nil {
		return nil, err
	}
	return p.Tasks.OpenGoals(p.Caller)
}
