// Package sharing is the operations on a project's team: joining one, syncing with it, and leaving it.
package sharing

import (
	"cmp"
	"context"

	"mesh/engine/caller"
	"mesh/engine/git"
	"mesh/engine/project"
	"mesh/engine/team"
)

// Ops carries the operations out.
type Ops struct {
	projects *project.Projects
}

// New returns the operations on some projects' teams.
func New(projects *project.Projects) *Ops {
	return &Ops{projects: projects}
}

// StatusReply says whether and where a namespace is shared.
type StatusReply struct {
	team.Status
	Invitation string `json:"invitation,omitempty"` // set if the project has a team that this clone never joined
	project.Scope
}

// Status needs no network.
func (o *Ops) Status(ctx context.Context, c caller.Caller) (StatusReply, error) {
	p, err := o.projects.Open(ctx, c, project.Reads)
	if err != nil {
		return StatusReply{}, err
	}
	status, err := team.Of(p).Status()
	if err != nil {
		return StatusReply{}, err
	}
	return StatusReply{status, team.Invitation(p.Place, status), p.Scope()}, nil
}

// JoinRequest asks to share a namespace.
type JoinRequest struct {
	Remote      string
	Name        string // if empty, the one from an earlier join, or else git's
	Auto        bool
	SameProject bool                      // the log is this project's, though it looks like another's
	Agree       func(team.Offer) error    // to what would be shared
	IsMe        func(member string) error // asked when the team has a member of that name already
}

// Join shares the namespace through a git remote.
func (o *Ops) Join(ctx context.Context, c caller.Caller, request JoinRequest) (SyncReply, error) {
	if c.IsAgent() && !o.projects.Settings.AgentsMayAdopt {
		return SyncReply{}, project.OnlyPerson("team join REMOTE")
	}
	offer, err := o.offer(ctx, c, request)
	if err != nil {
		return SyncReply{}, err
	}
	if err := request.Agree(offer); err != nil {
		return SyncReply{}, err
	}

	options := team.JoinOptions{
		Remote:      offer.Remote,
		Member:      offer.Member,
		Auto:        request.Auto,
		SameProject: request.SameProject,
		Hold:        team.HoldInstructions,
		IsMe:        func() error { return request.IsMe(offer.Member) },
	}
	return o.syncAfter(ctx, c, "team_join", func(t *team.Team) error { return t.Join(ctx, options) })
}

// offer is what a join would share, with whom and under which name. It creates nothing.
func (o *Ops) offer(ctx context.Context, c caller.Caller, request JoinRequest) (team.Offer, error) {
	p, err := o.projects.Open(ctx, c, project.Reads)
	if err != nil {
		return team.Offer{}, err
	}
	p.Refresh(ctx)

	offer, err := team.Of(p).Offer()
	if err != nil {
		return team.Offer{}, err
	}
	status, err := team.Of(p).Status()
	if err != nil {
		return team.Offer{}, err
	}
	offer.Remote, err = git.RemoteURL(ctx, p.Repo, c.Dir, request.Remote)
	if err != nil {
		return team.Offer{}, err
	}
	offer.Member, err = team.MemberName(cmp.Or(request.Name, status.Member, git.UserName(ctx, p.Repo)))
	return offer, err
}

// Leave stops sharing the namespace.
func (o *Ops) Leave(ctx context.Context, c caller.Caller) (reply project.StatusReply, err error) {
	p, err := o.projects.Begin(ctx, c, "team_leave", project.Erases)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	if c.IsAgent() {
		return reply, project.OnlyPerson("team leave")
	}
	t := team.Of(p)
	status, err := t.Status()
	if err != nil {
		return reply, err
	}
	if !status.Joined {
		return reply, team.ErrNotJoined
	}
	if err := t.Leave(ctx); err != nil {
		return reply, err
	}
	if err := o.projects.Places.ReportProblems(p.Place, project.TeamJob, nil); err != nil {
		return reply, err
	}
	return project.StatusReply{Status: "left", Scope: p.Scope()}, nil
}
