package reports

import (
	"context"
	"fmt"
	"time"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/project"
	"mesh/engine/task"
)

const maxDigestHours = 24 * 366 * 100

// DigestReply is what was learned and finished lately, and what waits for a person.
type DigestReply struct {
	Since          store.Time      `json:"since"`
	Memories       []memory.Memory `json:"memories"`
	Learned        int             `json:"-"` // counts those that are not in Memories too
	CompletedItems []task.Item     `json:"completed_items"`
	OpenConflicts  int             `json:"pending_contradictions"`
	Quarantined    int             `json:"quarantined"`
	project.Scope
}

// Digest tells a person what their agents learned and finished in the last hours. It lists the latest memories, up to a limit.
func (o *Ops) Digest(ctx context.Context, c caller.Caller, hours float64, limit int) (reply DigestReply, err error) {
	inRange := hours > 0 && hours <= maxDigestHours // false for NaN too
	if !inRange {
		return reply, fmt.Errorf("hours is %v: give a number above 0, up to %d", hours, maxDigestHours)
	}
	p, err := o.projects.Begin(ctx, c, "digest", project.Reads)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)
	p.Refresh(ctx)

	reply.Scope = p.QuotingScope()
	reply.Since = store.Now().Add(-time.Duration(hours * float64(time.Hour)))
	learned, err := p.Memories.Latest(p.Caller, memory.Span{Start: reply.Since}, limit)
	if err != nil {
		return reply, fmt.Errorf("listing the new memories: %w", err)
	}
	reply.Memories = learned.Memories
	reply.Learned = learned.Total
	reply.CompletedItems, err = p.Tasks.Finished(p.Caller, reply.Since)
	if err != nil {
		return reply, fmt.Errorf("listing the finished tasks: %w", err)
	}
	reply.OpenConflicts, err = p.Memories.OpenConflicts(p.Caller)
	if err != nil {
		return reply, fmt.Errorf("counting the conflicts: %w", err)
	}
	memories, err := p.Memories.Count(p.Caller)
	if err != nil {
		return reply, fmt.Errorf("counting the memories: %w", err)
	}
	tasks, err := p.Tasks.Count(p.Caller)
	if err != nil {
		return reply, fmt.Errorf("counting the tasks: %w", err)
	}
	reply.Quarantined = memories.Quarantined + tasks.Quarantined
	return reply, nil
}
