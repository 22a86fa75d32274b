// Package review is the operations on what waits for a verdict: conflicts, facts in doubt, quarantine and what waits to be shared.
package review

import (
	"context"
	"errors"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/project"
	"mesh/engine/task"
)

// Ops carries the operations out.
type Ops struct {
	projects *project.Projects
}

// New returns the operations on what waits in some projects.
func New(projects *project.Projects) *Ops {
	return &Ops{projects: projects}
}

// ApproveReply says that something is out of quarantine. One of its reversals is set.
type ApproveReply struct {
	project.StatusReply
	OfMemory *memory.Reversal `json:"-"`
	OfTask   *task.Reversal   `json:"-"`
}

// Approve lets a memory or a task out of quarantine.
func (o *Ops) Approve(ctx context.Context, c caller.Caller, ref memory.Ref) (reply ApproveReply, err error) {
	p, err := o.projects.Begin(ctx, c, "approve", project.Writes)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	if c.IsAgent() && !o.projects.Settings.AgentsMayApprove {
		return reply, caller.Refuse("only a person can approve: ask them to run `mesh approve %.40s`", ref.MemoryID)
	}
	ofTask, err := p.Tasks.Approve(p.Caller, ref.MemoryID)
	reply.OfTask = &ofTask
	isTaskName := strings.Contains(ref.MemoryID, "-")
	if errors.Is(err, task.ErrNotFound) && !isTaskName {
		reply = ApproveReply{OfMemory: &memory.Reversal{}}
		*reply.OfMemory, err = p.Memories.Approve(ctx, p.Caller, ref)
	}
	if err != nil {
		return reply, err
	}
	p.Touched(ref.MemoryID)
	reply.StatusReply = project.StatusReply{Status: "approved", Scope: p.Scope()}
	return reply, nil
}

// ConflictsReply lists the pairs of memories that conflict.
type ConflictsReply struct {
	memory.ContradictionList
	project.Scope
}

// Conflicts lists the memories that conflict.
func (o *Ops) Conflicts(ctx context.Context, c caller.Caller, listing memory.ContradictionListing) (reply ConflictsReply, err error) {
	p, err := o.projects.Begin(ctx, c, "contradictions", project.Reads)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	conflicts, err := p.Memories.Contradictions(p.Caller, listing)
	if err != nil {
		return reply, err
	}
	return ConflictsReply{conflicts, p.QuotingScope()}, nil
}

// Resolve settles a conflict, or undoes that.
func (o *Ops) Resolve(ctx context.Context, c caller.Caller, resolution memory.Resolution) (reply project.StatusReply, err error) {
	p, err := o.projects.Begin(ctx, c, "resolve_contradiction", project.Writes)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	if err := p.Memories.Resolve(ctx, p.Caller, resolution); err != nil {
		return reply, err
	}
	p.Touched(resolution.ContradictionID)
	if resolution.Undo {
		return project.StatusReply{Status: "reopened", Scope: p.Scope()}, nil
	}
	return project.StatusReply{Status: "resolved", Scope: p.Scope()}, nil
}

// Gone tells which of some memories and tasks have been forgotten, or moved to another namespace.
func (o *Ops) Gone(ctx context.Context, c caller.Caller, ids []string) ([]string, error) {
	p, err := o.projects.Open(ctx, c, project.Reads)
	if err != nil {
		return nil, err
	}
	const query = `SELECT DISTINCT value FROM json_each(?)
		WHERE NOT EXISTS (SELECT 1 FROM memories WHERE memories.id = value) AND NOT EXISTS (SELECT 1 FROM items WHERE items.id = value)`
	return store.All(p.Store.DB, store.Column[string], query, store.List(ids))
}
