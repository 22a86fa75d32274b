package memories

import (
	"context"
	"fmt"

	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/memory"
	"mesh/engine/project"
	"mesh/engine/team"
)

// UpdateReply is a memory as it is after a change.
type UpdateReply struct {
	memory.Updated
	project.Scope
}

// Update edits a memory.
func (o *Ops) Update(ctx context.Context, c caller.Caller, edit memory.Edit) (reply UpdateReply, err error) {
	p, err := o.projects.Begin(ctx, c, "update", project.Writes)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)
	p.RefreshMemories(ctx)

	edit.Origin = p.Origin(ctx)
	edit.Checker = p.Checker()
	updated, err := p.Memories.Update(ctx, p.Caller, edit)
	if err != nil {
		return reply, err
	}
	p.Touched(updated.Memory.ID)
	p.RefreshStandings(ctx)
	if updated.WentPrivate {
		updated.Warnings = append(updated.Warnings, team.Of(p).RemovalNotes(updated.Memory.ID)...)
	}
	mayNeedRoom := edit.Pinned != nil || edit.Content != nil
	if updated.Memory.Pinned && mayNeedRoom {
		updated.Warnings = append(updated.Warnings, o.checkPins(ctx, p, updated.Memory.ID)...)
	}
	return UpdateReply{updated, p.QuotingScope()}, nil
}

// Apply carries out a person's action on each of some memories, or on none.
func (o *Ops) Apply(ctx context.Context, c caller.Caller, batch memory.Batch) (applied memory.Applied, err error) {
	if c.IsAgent() {
		return applied, caller.Refuse("only a person can retire a memory, bring one back, or change several at once")
	}
	p, err := o.projects.Begin(ctx, c, "update", project.Writes)
	if err != nil {
		return applied, err
	}
	defer p.End(&err)
	p.RefreshMemories(ctx)

	batch.Origin = p.Origin(ctx)
	batch.Checker = p.Checker()
	applied, err = p.Memories.Apply(ctx, p.Caller, batch)
	if err != nil {
		return applied, err
	}
	for _, m := range applied.Changed {
		p.Touched(m.ID)
	}
	p.RefreshStandings(ctx)
	if batch.Action == memory.Pin && len(applied.Changed) > 0 {
		applied.Warnings = append(applied.Warnings, o.checkPins(ctx, p, applied.Reversal.IDs()...)...)
	}
	return applied, nil
}

// Undo takes back a person's change to some memories.
func (o *Ops) Undo(ctx context.Context, c caller.Caller, reversal memory.Reversal) (err error) {
	p, err := o.projects.Begin(ctx, c, "undo", project.Writes)
	if err != nil {
		return err
	}
	defer p.End(&err)

	return p.Memories.Undo(ctx, p.Caller, reversal)
}

// ForgetReply says what was erased.
type ForgetReply struct {
	memory.Forgotten
	project.Scope
}

// Forget erases a memory for good.
func (o *Ops) Forget(ctx context.Context, c caller.Caller, ref memory.Ref) (reply ForgetReply, err error) {
	p, err := o.projects.Begin(ctx, c, "forget", project.Erases)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	forgotten, err := p.Memories.Forget(p.Caller, ref)
	if err != nil {
		return reply, err
	}
	if forgotten.Status == "deleted" {
		p.Touched(ref.MemoryID)
		forgotten.Warnings = append(forgotten.Warnings, team.Of(p).RemovalNotes(forgotten.IDs...)...)
	}
	return ForgetReply{forgotten, p.Scope()}, nil
}

// ForgetTagged erases every memory with a tag.
func (o *Ops) ForgetTagged(ctx context.Context, c caller.Caller, tag string) (ForgetReply, error) {
	return o.forgetSome(ctx, c, func(p *project.Project) (memory.Forgotten, error) { return p.Memories.ForgetTagged(p.Caller, tag) })
}

// ForgetChosen erases the memories that a person has chosen, unless one no longer says what they saw.
func (o *Ops) ForgetChosen(ctx context.Context, c caller.Caller, chosen []memory.Chosen) (ForgetReply, error) {
	return o.forgetSome(ctx, c, func(p *project.Project) (memory.Forgotten, error) {
		forgotten, err := p.Memories.ForgetChosen(p.Caller, chosen)
		for _, id := range forgotten.IDs {
			p.Touched(id)
		}
		return forgotten, err
	})
}

func (o *Ops) forgetSome(ctx context.Context, c caller.Caller, forget func(*project.Project) (memory.Forgotten, error)) (reply ForgetReply, err error) {
	p, err := o.projects.Begin(ctx, c, "forget", project.Erases)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	forgotten, err := forget(p)
	if err != nil {
		return reply, err
	}
	forgotten.Warnings = append(forgotten.Warnings, team.Of(p).RemovalNotes(forgotten.IDs...)...)
	return ForgetReply{forgotten, p.Scope()}, nil
}

// Move takes a memory to another namespace.
func (o *Ops) Move(ctx context.Context, c caller.Caller, ref memory.Ref, namespace string) (reply UpdateReply, err error) {
	p, err := o.projects.Begin(ctx, c, "move", project.Erases)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	// Opening the target creates its store, so the memory and the name are checked first.
	if _, err := p.Memories.History(p.Caller, ref); err != nil {
		return reply, err
	}
	if err := config.CheckNamespace(namespace); err != nil {
		return reply, err
	}
	c.Namespace = namespace
	target, err := o.projects.Open(ctx, c, project.Writes)
	if err != nil {
		return reply, err
	}
	if target.Store.DB.SameFile(p.Store.DB) {
		return reply, fmt.Errorf("the memory is in %s already", p.Namespace)
	}

	var moved memory.Memory
	err = team.Of(target).Bring(ctx, p.Caller, func() (err error) {
		moved, err = p.Memories.MoveTo(ctx, p.Caller, ref, target.Memories)
		return err
	})
	if err != nil {
		return reply, err
	}
	p.Touched(moved.ID)
	reply.Status = "moved"
	reply.Memory = moved
	reply.Warnings = team.Of(p).RemovalNotes(moved.ID)
	reply.Scope = target.QuotingScope()
	return reply, nil
}
