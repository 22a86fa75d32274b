package engine

import (
	"context"
	"errors"

	"mesh/engine/caller"
	"mesh/engine/memory"
)

// Browse returns a page of the project's own memories.
func (e *Engine) Browse(ctx context.Context, c caller.Caller, b memory.Browsing) (memory.Browsed, error) {
	return audited(ctx, e.Knowledge, c, "inspect", Reads, func(p *Project) (memory.Browsed, error) {
		b.Branch = p.branch(ctx)
		return p.Memories.Browse(ctx, p.Caller, b)
	})
}

// Examine tells all that is known of one memory.
func (e *Engine) Examine(ctx context.Context, c caller.Caller, ref memory.Ref) (memory.Examined, error) {
	return audited(ctx, e.Knowledge, c, "history", Reads, func(p *Project) (memory.Examined, error) {
		p.Caller.Reviewing = !c.IsAgent()
		return p.Memories.Examine(p.Caller, ref)
	})
}

// CountMemories tells how many memories a caller can and cannot see.
func (e *Engine) CountMemories(ctx context.Context, c caller.Caller) (memory.Counts, error) {
	p, err := e.Project(ctx, c, Reads)
	if err != nil {
		return memory.Counts{}, err
	}
	return p.Memories.Count(p.Caller)
}

// Subjects is what some ids stand for, by those ids. What is gone or hidden is left out.
type Subjects struct {
	Memories map[string]memory.Excerpt
	Tasks    map[string]string // names such as task-3
}

// Subjects looks ids up, such as those in the audit log.
func (e *Engine) Subjects(ctx context.Context, c caller.Caller, ids []string) (out Subjects, err error) {
	p, err := e.Project(ctx, c, Reads)
	if err != nil {
		return out, err
	}
	p.Caller.Reviewing = !c.IsAgent()
	items, itemsErr := p.Tasks.ByID(p.Caller, ids)
	out.Tasks = map[string]string{}
	for id, item := range items {
		out.Tasks[id] = item.ShortID
	}
	out.Memories, err = p.Memories.Named(p.Caller, ids)
	return out, errors.Join(itemsErr, err)
}

// AuditedActions lists the actions that the audit log has calls of.
func (e *Engine) AuditedActions(ctx context.Context, c caller.Caller) ([]string, error) {
	p, err := e.Project(ctx, c, Reads)
	if err != nil {
		return nil, err
	}
	return p.store.audit.Actions()
}
