package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/memory"
	"mesh/engine/task"
)

// Learned is Learn's reply.
type Learned struct {
	memory.Learned
	Scope
}

// Learn stores a memory.
func (e *Engine) Learn(ctx context.Context, c caller.Caller, draft memory.Draft) (Learned, error) {
	return audited(ctx, e.Project, c, "learn", Writes, func(p *Project) (Learned, error) {
		if draft.Vault || e.Settings.VaultSecrets {
			return p.learnVaulting(ctx, draft)
		}
		return p.learn(ctx, draft)
	})
}

func (p *Project) learn(ctx context.Context, draft memory.Draft) (Learned, error) {
	draft.Branch, draft.Repo = p.branch(ctx), p.Repo
	learned, err := p.Memories.Learn(ctx, p.Caller, draft)
	p.touched(learned.MemoryID)
	return Learned{learned, Scope{Namespace: p.Name(), Untrusted: learned.Conflict != nil || len(learned.Similar) > 0, UnreadMail: p.unreadMail()}}, err
}

// Summary is what a session did.
type Summary struct {
	Summary string `json:"summary"`
}

// Sync stores a session's summary, if there is one. Every write is on disk already.
func (e *Engine) Sync(ctx context.Context, c caller.Caller, in Summary) (Learned, error) {
	return audited(ctx, e.Project, c, "sync", Writes, func(p *Project) (out Learned, err error) {
		if out.Scope = p.scope(); strings.TrimSpace(in.Summary) != "" {
			out, err = p.learn(ctx, memory.Draft{Content: in.Summary, Type: memory.Result, Tags: []string{"session-sync"}})
		}
		out.Status = "synchronized"
		return out, err
	})
}

// Updated is Update's reply.
type Updated struct {
	memory.Updated
	Scope
}

// Update edits a memory.
func (e *Engine) Update(ctx context.Context, c caller.Caller, edit memory.Edit) (Updated, error) {
	return audited(ctx, e.Knowledge, c, "update", Writes, func(p *Project) (Updated, error) {
		edit.Repo = p.Repo
		updated, err := p.Memories.Update(ctx, p.Caller, edit)
		p.touched(updated.Memory.ID)
		if err == nil && updated.WentPrivate {
			updated.Warnings = append(updated.Warnings, e.teamCopies(p, updated.Memory.ID)...)
		}
		return Updated{updated, p.quoting()}, err
	})
}

// Forgotten is the reply of Forget and ForgetTagged.
type Forgotten struct {
	memory.Forgotten
	Scope
}

// Forget erases a memory for good.
func (e *Engine) Forget(ctx context.Context, c caller.Caller, ref memory.Ref) (Forgotten, error) {
	return audited(ctx, e.Project, c, "forget", Erases, func(p *Project) (Forgotten, error) {
		forgotten, err := p.Memories.Forget(p.Caller, ref)
		if forgotten.Status == "deleted" {
			p.touched(ref.MemoryID)
			forgotten.Warnings = append(forgotten.Warnings, e.teamCopies(p, forgotten.IDs...)...)
		}
		return Forgotten{forgotten, p.scope()}, err
	})
}

// ForgetTagged erases every memory with a tag.
func (e *Engine) ForgetTagged(ctx context.Context, c caller.Caller, tag string) (Forgotten, error) {
	return audited(ctx, e.Project, c, "forget", Erases, func(p *Project) (Forgotten, error) {
		forgotten, err := p.Memories.ForgetTagged(p.Caller, tag)
		forgotten.Warnings = append(forgotten.Warnings, e.teamCopies(p, forgotten.IDs...)...)
		return Forgotten{forgotten, p.scope()}, err
	})
}

// Move takes a memory to another namespace.
func (e *Engine) Move(ctx context.Context, c caller.Caller, ref memory.Ref, namespace string) (Updated, error) {
	return audited(ctx, e.Project, c, "move", Erases, func(p *Project) (out Updated, err error) {
		if _, err := p.Memories.History(p.Caller, ref); err != nil { // before a store is made for it
			return out, err
		}
		c.Namespace = namespace
		if err := config.CheckNamespace(namespace); err != nil {
			return out, err
		}
		target, err := e.Project(ctx, c, Writes)
		if err != nil {
			return out, err
		}
		if target.store.db.SameFile(p.store.db) {
			return out, fmt.Errorf("the memory is in %s already", p.Namespace)
		}
		out.Memory, err = p.Memories.MoveTo(ctx, p.Caller, ref, target.Memories)
		if p.touched(out.Memory.ID); err == nil {
			out.Warnings = e.teamCopies(p, out.Memory.ID)
		}
		out.Status, out.Scope = "moved", target.quoting()
		return out, err
	})
}

// Done is the reply of an operation that has nothing to tell but that it worked.
type Done struct {
	Status string `json:"status"`
	Scope
}

// Approve lets a memory or a task out of quarantine.
func (e *Engine) Approve(ctx context.Context, c caller.Caller, ref memory.Ref) (Done, error) {
	return audited(ctx, e.Project, c, "approve", Writes, func(p *Project) (out Done, err error) {
		if c.IsAgent() && !e.Settings.AgentsMayApprove {
			return out, caller.Refuse("only a person can approve: ask them to run `mesh approve %.40s`", ref.MemoryID)
		}
		if err = p.Tasks.Approve(p.Caller, ref.MemoryID); errors.Is(err, task.ErrNotFound) && !strings.Contains(ref.MemoryID, "-") {
			err = p.Memories.Approve(ctx, p.Caller, ref)
		}
		if err == nil {
			p.touched(ref.MemoryID)
		}
		return Done{"approved", p.scope()}, err
	})
}

// Resolve settles a conflict, or undoes that.
func (e *Engine) Resolve(ctx context.Context, c caller.Caller, resolution memory.Resolution) (Done, error) {
	return audited(ctx, e.Project, c, "resolve_contradiction", Writes, func(p *Project) (Done, error) {
		err := p.Memories.Resolve(ctx, p.Caller, resolution)
		if err == nil {
			p.touched(resolution.ContradictionID)
		}
		if resolution.Undo {
			return Done{"reopened", p.scope()}, err
		}
		return Done{"resolved", p.scope()}, err
	})
}
