package memories

import (
	"context"

	"mesh/engine/caller"
	"mesh/engine/memory"
	"mesh/engine/project"
	"mesh/engine/task"
	"mesh/engine/team"
)

// InspectReply lists memories.
type InspectReply struct {
	memory.Listed
	Items []task.Item `json:"items,omitempty"` // in quarantine, when that is what was asked for
	project.Scope
}

// Inspect lists the newest memories. Only a person is shown the text of those in quarantine.
func (o *Ops) Inspect(ctx context.Context, c caller.Caller, listing memory.Listing) (reply InspectReply, err error) {
	p, err := o.projects.Begin(ctx, c, "inspect", project.Reads)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)
	p.RefreshMemories(ctx)

	reply.Scope = p.QuotingScope()
	if listing.QuarantinedOnly {
		p.AllowReview()
		reply.Items, err = p.Tasks.Quarantined(p.Caller)
		if err != nil {
			return reply, err
		}
	}
	reply.Listed, err = p.Memories.Inspect(p.Caller, listing)
	p.ExplainEach(ctx, reply.Memories)
	return reply, err
}

// Browse returns a page of the project's own memories.
func (o *Ops) Browse(ctx context.Context, c caller.Caller, request memory.BrowseRequest) (page memory.BrowsePage, err error) {
	p, err := o.projects.Begin(ctx, c, "inspect", project.Reads)
	if err != nil {
		return page, err
	}
	defer p.End(&err)
	p.RefreshMemories(ctx)

	request.Branch = p.Branch(ctx)
	page, err = p.Memories.Browse(ctx, p.Caller, request)
	p.ExplainEach(ctx, page.Memories)
	p.ExplainEach(ctx, page.Weak)
	return page, err
}

// Count tells how many memories a caller can and cannot see.
func (o *Ops) Count(ctx context.Context, c caller.Caller) (memory.Counts, error) {
	p, err := o.projects.Open(ctx, c, project.Reads)
	if err != nil {
		return memory.Counts{}, err
	}
	return p.Memories.Count(p.Caller)
}

// HistoryReply is a memory with its earlier versions.
type HistoryReply struct {
	memory.History
	project.Scope
}

// History tells what happened to a memory.
func (o *Ops) History(ctx context.Context, c caller.Caller, ref memory.Ref) (reply HistoryReply, err error) {
	p, err := o.projects.Begin(ctx, c, "history", project.Reads)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)
	p.RefreshStandings(ctx)
	p.AllowReview()

	history, err := p.Memories.History(p.Caller, ref)
	if err != nil {
		return reply, err
	}
	p.Touched(history.Memory.ID)

	// A memory that a teammate withdrew is private, but its author must be able to see what it said.
	setAside, err := team.Of(p).IsSetAside(history.Memory.ID)
	if err != nil {
		return reply, err
	}
	if setAside && !c.IsAgent() {
		p.Caller.IncludePrivate = true
		history, err = p.Memories.History(p.Caller, ref)
		if err != nil {
			return reply, err
		}
	}
	return HistoryReply{history, p.QuotingScope()}, nil
}

// Detail tells all that is known of one memory.
func (o *Ops) Detail(ctx context.Context, c caller.Caller, ref memory.Ref) (detail memory.Detail, err error) {
	p, err := o.projects.Begin(ctx, c, "history", project.Reads)
	if err != nil {
		return detail, err
	}
	defer p.End(&err)
	p.RefreshMemories(ctx)
	p.AllowReview()

	detail, err = p.Memories.Detail(p.Caller, ref)
	p.Explain(ctx, &detail.Memory)
	return detail, err
}

// PatternsReply says what the memory is about, lacks, and does not use.
type PatternsReply struct {
	memory.Patterns
	project.Scope
}

// Patterns lists topics, unanswered questions, and the memories that are unused, stale or in need of a check.
func (o *Ops) Patterns(ctx context.Context, c caller.Caller, _ struct{}) (reply PatternsReply, err error) {
	p, err := o.projects.Begin(ctx, c, "patterns", project.Reads)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)
	p.RefreshMemories(ctx)

	p.Store.Flush() // so that the latest recalls count
	patterns, err := p.Memories.Patterns(ctx, p.Caller, p.Checker())
	if err != nil {
		return reply, err
	}
	return PatternsReply{patterns, p.QuotingScope()}, nil
}
