package memories

import (
	"context"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/code"
	"mesh/engine/memory"
	"mesh/engine/project"
	"mesh/engine/when"
)

// RecallReply has the memories that answer a question.
type RecallReply struct {
	memory.Recalled
	FromRepository []code.Passage `json:"from_repository,omitempty"` // when the memories answer weakly or not at all
	project.Scope
}

// Recall searches by meaning and keyword, in the project and those that are linked to it.
func (o *Ops) Recall(ctx context.Context, c caller.Caller, query memory.Query) (reply RecallReply, err error) {
	// The model works on the query while the project is opened. A bad query is still a call for the audit log.
	search, queryErr := query.Start(ctx, o.embedder)
	p, err := o.projects.Begin(ctx, c, "recall", project.Reads)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)
	if queryErr != nil {
		return reply, queryErr
	}
	period, err := when.Between(ctx, p.Repo, query.Since, query.Until)
	if err != nil {
		return reply, err
	}
	search.KeepTo(period)
	p.RefreshMemories(ctx)

	linked, err := p.Linked(ctx)
	if err != nil {
		return reply, err
	}
	sources, err := p.MemorySources(ctx, linked...)
	if err != nil {
		return reply, err
	}
	search.Branch = p.Branch(ctx)
	recalled, err := search.Run(ctx, p.Caller, sources...)
	if err != nil {
		return reply, err
	}

	for _, hit := range recalled.Results {
		p.Touched(hit.ID)
	}
	p.ExplainHits(ctx, recalled.Results)
	p.ExplainHits(ctx, recalled.OtherPossible)
	if !p.Caller.ReadOnly && !c.Browsing {
		p.Memories.NoteAnswer(p.Caller, search.Query, recalled)
	}
	reply = RecallReply{Recalled: recalled, Scope: p.QuotingScope()}
	isWeak := recalled.IsWeak(o.embedder.Calibration())
	hasBacklog := o.fillBacklogs(p, sources)
	if isWeak && hasBacklog {
		reply.Warnings = append(reply.Warnings, backlogWarning)
	}
	if isWeak && !search.IsFiltered() {
		passages, warnings := o.askRepository(ctx, p, search)
		reply.FromRepository = passages
		reply.Warnings = append(reply.Warnings, warnings...)
	}
	return reply, nil
}

// ContextReply is memories as text for a prompt.
type ContextReply struct {
	Context string `json:"context"`
	project.Scope
}

// Context writes memories out for a prompt.
func (o *Ops) Context(ctx context.Context, c caller.Caller, selection memory.Selection) (reply ContextReply, err error) {
	p, err := o.projects.Begin(ctx, c, "context", project.Reads)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)
	p.RefreshMemories(ctx)

	sources, err := p.MemorySources(ctx)
	if err != nil {
		return reply, err
	}
	selection.Branch = p.Branch(ctx)
	selection.Checker = p.Checker()
	text, err := memory.Select(ctx, p.Caller, selection, sources...)
	if err != nil {
		return reply, err
	}
	return ContextReply{text, p.QuotingScope()}, nil
}

// ForPrompt returns the few memories that plainly bear on a prompt, or none. Nobody asked
// for them, so it is stricter and quicker than Recall, and finding none is no gap in the memory.
func (o *Ops) ForPrompt(ctx context.Context, c caller.Caller, prompt string) (relevant []memory.Memory, err error) {
	p, err := o.projects.Begin(ctx, c, "prompt", project.Reads)
	if err != nil {
		return nil, err
	}
	defer p.End(&err)
	p.RefreshMemories(ctx)

	sources, err := p.MemorySources(ctx)
	if err != nil {
		return nil, err
	}
	relevant, err = memory.ForPrompt(ctx, p.Caller, prompt, p.Branch(ctx), sources...)
	if err != nil {
		return nil, err
	}
	for _, m := range relevant {
		p.Touched(m.ID)
	}
	p.ExplainEach(ctx, relevant)
	return relevant, nil
}

// ForFiles returns the memories about some files, given from the top of the work tree.
func (o *Ops) ForFiles(ctx context.Context, p *project.Project, paths []string) ([]memory.Memory, error) {
	p.RefreshMemories(ctx)

	about, err := p.Memories.About(p.Caller, paths)
	if err != nil {
		return nil, err
	}
	about = slices.DeleteFunc(about, func(m memory.Memory) bool { return !m.Holds() })
	p.ExplainEach(ctx, about)
	return about, nil
}
