// Package memories is the operations on a project's memories: learning, recalling, editing and reviewing them.
package memories

import (
	"context"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/embed"
	"mesh/engine/memory"
	"mesh/engine/project"
)

// Ops carries the operations out.
type Ops struct {
	projects  *project.Projects
	embedder  *embed.Embedder
	checkPins PinCheck
}

// PinCheck warns if the brief cannot have some memories that were just pinned.
type PinCheck func(ctx context.Context, p *project.Project, ids ...string) []string

// New returns the operations on some projects' memories.
func New(projects *project.Projects, embedder *embed.Embedder, checkPins PinCheck) *Ops {
	return &Ops{projects: projects, embedder: embedder, checkPins: checkPins}
}

// LearnReply says what became of a new memory.
type LearnReply struct {
	memory.Learned
	project.Scope
}

// Learn stores a memory.
func (o *Ops) Learn(ctx context.Context, c caller.Caller, draft memory.Draft) (reply LearnReply, err error) {
	vaults := draft.Vault || o.projects.Settings.VaultSecrets // which rewrites the text
	if !vaults && !o.projects.Settings.ReadOnly {
		draft.StartEmbedding(ctx, o.embedder)
	}
	p, err := o.projects.Begin(ctx, c, "learn", project.Writes)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	if vaults {
		reply, err = learnAndVault(ctx, p, draft)
	} else {
		reply, err = learn(ctx, p, draft)
	}
	if err != nil {
		return reply, err
	}
	if draft.Pinned && !reply.Quarantined {
		reply.Warnings = append(reply.Warnings, o.checkPins(ctx, p, reply.MemoryID)...)
	}
	return reply, nil
}

func learn(ctx context.Context, p *project.Project, draft memory.Draft) (LearnReply, error) {
	draft.Origin = p.Origin(ctx)
	draft.Checker = p.Checker()
	p.RefreshStandings(ctx) // the draft may repeat or replace what has been abandoned since
	learned, err := p.Memories.Learn(ctx, p.Caller, draft)
	if err != nil {
		return LearnReply{}, err
	}
	p.Touched(learned.MemoryID)
	p.RefreshStandings(ctx)

	scope := p.Scope()
	scope.Untrusted = learned.Conflict != nil || len(learned.Similar) > 0
	return LearnReply{learned, scope}, nil
}

// Summary is what a session did.
type Summary struct {
	Summary string `json:"summary"`
}

// StoreSummary stores a session's summary, if there is one. Every other write is on disk already.
func (o *Ops) StoreSummary(ctx context.Context, c caller.Caller, in Summary) (reply LearnReply, err error) {
	p, err := o.projects.Begin(ctx, c, "sync", project.Writes)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	reply.Scope = p.Scope()
	if strings.TrimSpace(in.Summary) != "" {
		reply, err = learn(ctx, p, memory.Draft{Content: in.Summary, Type: memory.Result, Tags: []string{"session-sync"}})
		if err != nil {
			return reply, err
		}
	}
	reply.Status = "synchronized"
	return reply, nil
}

// ProposeReply lists the memories that wait for a person's review.
type ProposeReply struct {
	Proposals []memory.Proposal `json:"proposals"`
	OverLimit bool              `json:"over_limit,omitempty"` // there was more that is new
	project.Scope
}

// Propose puts what is new in a harvest into quarantine. With the effect Reads, it only says what that would be.
func (o *Ops) Propose(ctx context.Context, c caller.Caller, harvest memory.ProposalBatch, effect project.Effect) (reply ProposeReply, err error) {
	p, err := o.projects.Begin(ctx, c, "capture", effect)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	reply.Scope = p.QuotingScope()
	sources, err := p.MemorySources(ctx)
	if err != nil {
		return reply, err
	}
	reply.Proposals, reply.OverLimit, err = p.Memories.SelectProposals(harvest, sources...)
	if err != nil || effect == project.Reads {
		return reply, err
	}

	harvest.Candidates = reply.Proposals
	harvest.Checker = p.Checker()
	if len(harvest.Candidates) > 0 { // asking for the branch may run git
		harvest.Origin = p.Origin(ctx)
	}
	reply.Proposals, err = p.Memories.Propose(ctx, p.Caller, harvest)
	if err != nil {
		return reply, err
	}
	for _, proposal := range reply.Proposals {
		p.Touched(proposal.ID)
	}
	return reply, nil
}
