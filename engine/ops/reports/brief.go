// Package reports is the operations that tell how a project stands: the brief, the overview, the digest and the audit log.
package reports

import (
	"cmp"
	"context"
	"iter"
	"path/filepath"

	"mesh/engine/brief"
	"mesh/engine/caller"
	"mesh/engine/code/history"
	"mesh/engine/network"
	"mesh/engine/network/discover"
	"mesh/engine/project"
	"mesh/engine/team"
)

// Ops carries the operations out.
type Ops struct {
	projects *project.Projects
}

// New returns the reports on some projects.
func New(projects *project.Projects) *Ops {
	return &Ops{projects: projects}
}

// BriefReply is what an agent is told when its session starts.
type BriefReply struct {
	brief.Brief
	project.Scope
}

// Brief tells an agent where the project stands.
func (o *Ops) Brief(ctx context.Context, c caller.Caller, request brief.Request) (reply BriefReply, err error) {
	p, err := o.projects.Begin(ctx, c, "brief", project.Reads)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)
	p.Refresh(ctx)

	return o.buildBrief(ctx, p, request, agentMailbox(ctx, p))
}

// SubagentBrief is Brief without the mail and the persona, which are its parent's.
func (o *Ops) SubagentBrief(ctx context.Context, c caller.Caller, request brief.Request) (reply BriefReply, err error) {
	p, err := o.projects.Begin(ctx, c, "brief", project.Reads)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)
	p.Refresh(ctx)

	return o.buildBrief(ctx, p, request, nil)
}

// agentMailbox is nil for a person. A fault in the agent network only leaves the mail out of the brief.
func agentMailbox(ctx context.Context, p *project.Project) *project.Mailbox {
	if !p.Caller.IsAgent() {
		return nil
	}
	mailbox, _ := p.Mailbox(ctx)
	return mailbox
}

func (o *Ops) buildBrief(ctx context.Context, p *project.Project, request brief.Request, mailbox *project.Mailbox) (BriefReply, error) {
	shared, err := p.SharedMemories()
	if err != nil {
		return BriefReply{}, err
	}
	outer, err := p.OuterMemories(ctx)
	if err != nil {
		return BriefReply{}, err
	}
	health, err := o.projects.Places.Health(p.Place)
	if err != nil {
		return BriefReply{}, err
	}
	apart, err := o.projects.Places.ApartNote(p.Place)
	if err != nil {
		return BriefReply{}, err
	}
	sharing, err := team.Of(p).Status()
	if err != nil {
		return BriefReply{}, err
	}
	settings, problems := p.Config()

	sources := brief.Sources{
		Namespace: p.Name(),
		Memories:  p.Memories,
		Shared:    shared,
		Outer:     outer,
		Tasks:     p.Tasks,
		Sessions:  p.Sessions(),
		Branch:    p.Branch(ctx),
		Code:      o.projects.Indexes.Peek(p.Place).Summary(),
		Primer:    o.primer(p.Place),
		Problems:  problems,
		Team:      teamNotice(p.Place, sharing),
		Unshared:  sharing.Waiting,
	}
	for _, h := range health {
		isFailedSync := h.Subject == project.TeamJob+" " // it quotes the remote, and the team's notice covers it
		if h.Problem != "" && !isFailedSync {
			sources.Problems = append(sources.Problems, h.Problem)
		}
		if h.Subject == project.HookSubject(p.Caller.Agent, "session-start") && h.OKAt != 0 {
			sources.LastSeen = h.OKAt.Local()
		}
	}
	if apart != "" {
		sources.Problems = append(sources.Problems, apart)
	}
	if mailbox != nil {
		sources.Mailbox = mailSection(mailbox)
	}

	request.MaxTokens = cmp.Or(request.MaxTokens, settings.Brief.MaxTokens)
	built, err := brief.Build(p.Caller, request, sources)
	if err != nil {
		return BriefReply{}, err
	}
	if mailbox != nil {
		mailbox.Deliver(mailbox.Me, built.Shown)
	}
	return BriefReply{built, p.QuotingScope()}, nil
}

// teamNotice says why the brief may lack what teammates know, or is "".
func teamNotice(place project.Place, status team.Status) string {
	if failure := status.Failure(); failure != "" {
		return "The " + failure + ", so this may be out of date and new work is not shared. `mesh team sync` says why."
	}
	return team.Invitation(place, status)
}

// primer is the commands that the rules files do not give, and where work has been lately. It never waits for an index.
func (o *Ops) primer(place project.Place) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, c := range o.projects.Indexes.Commands(place) {
			if !c.InRules && !yield(c.String()) {
				return
			}
		}
		past, err := o.projects.Indexes.PeekHistory(place, history.RecentWindow)
		if err != nil {
			return // the brief can do without
		}
		if recent := past.RecentWork(); recent != "" {
			yield(recent)
		}
	}
}

// mailSection is the agent network's part of the brief. What cannot be read is left out.
func mailSection(mailbox *project.Mailbox) brief.Mailbox {
	const listed = 10
	post := brief.Mailbox{Persona: approvedPersona(mailbox.Me)}
	post.Mail, _ = mailbox.Inbox(mailbox.Me, false, listed)
	if len(post.Mail) == listed {
		post.Unread, _ = mailbox.Unread(mailbox.Me)
	}
	if hasPeers, _ := mailbox.HasPeers(mailbox.Me); hasPeers {
		post.Address = mailbox.Me.Name()
	}
	return post
}

// approvedPersona is "" if this work tree's manifest has come to say something else than the person approved.
func approvedPersona(me network.Member) string {
	approved := me.Agent.Persona
	if approved == "" {
		return ""
	}
	manifest := discover.Read(filepath.Join(me.Worktree, me.Agent.Folder))
	if manifest.Exists() && manifest.Persona != approved {
		return ""
	}
	return approved
}
