package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"mesh/engine/caller"
	"mesh/engine/git"
	"mesh/engine/team"
)

func (e *Engine) team(p *Project) *team.Team {
	project := team.Project{Repo: p.Repo, Name: p.Namespace}
	if p.Root != "" {
		project.Name = filepath.Base(p.Root)
	}
	return team.New(p.store.db, p.Memories, e.projectDir(p.Namespace), project)
}

// TeamStanding is TeamStatus's reply.
type TeamStanding struct {
	team.Status
	Scope
}

// TeamStatus tells whether and where the namespace is shared.
func (e *Engine) TeamStatus(ctx context.Context, c caller.Caller) (TeamStanding, error) {
	p, err := e.Project(ctx, c, Reads)
	if err != nil {
		return TeamStanding{}, err
	}
	status, err := e.team(p).Status()
	return TeamStanding{status, p.scope()}, err
}

// Synced is the reply of whatever ends in a sync.
type Synced struct {
	team.Synced
	Scope
}

// Joining is a request to share the namespace.
type Joining struct {
	Remote      string
	Name        string // if empty, the one from an earlier join, or else git's
	Auto        bool
	SameProject bool                      // the log is this project's, though it looks like another's
	Agree       func(team.Offer) error    // to what would be shared
	IsMe        func(member string) error // asked when the team has a member of that name already
}

// JoinTeam shares the namespace through a git remote.
func (e *Engine) JoinTeam(ctx context.Context, c caller.Caller, j Joining) (Synced, error) {
	if c.IsAgent() && !e.Settings.AgentsMayAdopt {
		return Synced{}, errOnlyPerson("team join REMOTE")
	}
	p, err := e.Ledger(ctx, c, Reads)
	if err != nil {
		return Synced{}, err
	}
	url, urlErr := git.RemoteURL(ctx, p.Repo, c.Dir, j.Remote)
	offer, err := e.team(p).Offer()
	status, statusErr := e.team(p).Status()
	if err := errors.Join(urlErr, err, statusErr); err != nil {
		return Synced{}, err
	}
	offer.Remote = url
	if offer.Member, err = team.MemberName(cmp.Or(j.Name, status.Member, git.UserName(ctx, p.Repo))); err != nil {
		return Synced{}, err
	}
	if err := j.Agree(offer); err != nil {
		return Synced{}, err
	}
	return e.withTeam(ctx, c, "team_join", func(t *team.Team) error {
		isMe := func() error { return j.IsMe(offer.Member) }
		return t.Join(ctx, team.JoinOptions{Remote: url, Member: offer.Member, Auto: j.Auto, SameProject: j.SameProject, IsMe: isMe})
	})
}

// SyncTeam exchanges events with the team.
func (e *Engine) SyncTeam(ctx context.Context, c caller.Caller) (Synced, error) {
	if status, err := e.TeamStatus(ctx, c); err != nil || !status.Joined { // before a store is made for it
		return Synced{}, cmp.Or(err, team.ErrNotJoined)
	}
	return e.withTeam(ctx, c, "team_sync", func(*team.Team) error { return nil })
}

// PurgeFromTeam erases a memory or task on every replica, and from the remote's log.
func (e *Engine) PurgeFromTeam(ctx context.Context, c caller.Caller, id string) (Synced, error) {
	if c.IsAgent() {
		return Synced{}, errOnlyPerson("team purge ID")
	}
	if shown, err := e.ShowTask(ctx, c, id); err == nil && shown.Item.ShortID == id {
		id = shown.Item.ID
	}
	return e.withTeam(ctx, c, "team_purge", func(t *team.Team) error { return t.Purge(ctx, c, id) })
}

// withTeam does something, and then syncs.
func (e *Engine) withTeam(ctx context.Context, c caller.Caller, action string, first func(*team.Team) error) (Synced, error) {
	return audited(ctx, e.Ledger, c, action, Writes, func(p *Project) (Synced, error) {
		t := e.team(p)
		if err := first(t); err != nil {
			return Synced{}, err
		}
		synced, err := t.Sync(ctx)
		if err == nil && synced.Received > 0 && p.Repo != nil {
			err = p.Memories.AnchorArrivals(ctx, p.Repo)
		}
		return Synced{synced, p.scope()}, errors.Join(err, e.reportTeamProblems(ctx, p, err))
	})
}

// reportTeamProblems has the brief and `mesh status` tell of a sync that failed, and of what teammates withdrew.
// The sidecar's syncs have no other way to reach the person.
func (e *Engine) reportTeamProblems(ctx context.Context, p *Project, syncErr error) error {
	problems := map[string]string{}
	if syncErr != nil && ctx.Err() == nil {
		problems[""] = "the last team sync failed: " + syncErr.Error()
	}
	status, err := e.team(p).Status()
	if err != nil {
		return err
	}
	switch count := len(status.Withdrawn); {
	case count == 1:
		problems["withdrawn"] = status.Withdrawn[0].Notice()
	case count > 1:
		problems["withdrawn"] = fmt.Sprintf("teammates withdrew %d of your memories and tasks, which are kept here as private: `mesh team status` lists them", count)
	}
	return e.ReportProblems(p.Place, "team", problems)
}

// LeaveTeam stops sharing the namespace.
func (e *Engine) LeaveTeam(ctx context.Context, c caller.Caller) (Done, error) {
	return audited(ctx, e.Project, c, "team_leave", Erases, func(p *Project) (Done, error) {
		if c.IsAgent() {
			return Done{}, errOnlyPerson("team leave")
		}
		status, err := e.team(p).Status()
		if err != nil || !status.Joined {
			return Done{}, cmp.Or(err, team.ErrNotJoined)
		}
		return Done{"left", p.scope()}, errors.Join(e.team(p).Leave(ctx), e.ReportProblems(p.Place, "team", nil))
	})
}

// SyncIfAuto is the sidecar's job, for a person who turned that on.
func (e *Engine) SyncIfAuto(ctx context.Context, dir string) error {
	c := caller.Caller{Agent: "mesh", Dir: dir}
	status, err := e.TeamStatus(ctx, c)
	if err != nil || !status.Auto {
		return err
	}
	_, err = e.SyncTeam(ctx, c)
	return err
}

// teamOf is how a namespace stands with its team. One that has no store, or does not open, has none.
func (e *Engine) teamOf(namespace string) (status team.Status) {
	if s, err := e.storeFor(namespace, false); err == nil {
		status, _ = team.New(s.db, nil, "", team.Project{}).Status()
	}
	return status
}

// teamCopies says what taking some memories or tasks away means for the team.
func (e *Engine) teamCopies(p *Project, ids ...string) []string {
	var own, teammates []string
	for _, id := range ids {
		switch share, _ := e.team(p).ShareOf(id); share { // a remark is not worth a failure
		case team.Own:
			own = append(own, id)
		case team.Teammates:
			teammates = append(teammates, id)
		}
	}
	var notes []string
	if len(own) > 0 {
		notes = append(notes, "the next `mesh team sync` takes it out of the team's log, and teammates lose it at theirs")
	}
	if len(teammates) > 0 {
		notes = append(notes, "the next `mesh team sync` withdraws "+teammates[0]+" from the team's use; a teammate wrote it, keeps it and is told. "+
			"A person can erase it for them too, with `mesh team purge "+teammates[0]+"`")
	}
	if len(teammates) > 1 {
		notes = append(notes, fmt.Sprintf("the same goes for %d more that teammates wrote", len(teammates)-1))
	}
	return notes
}
