package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/git"
	"mesh/engine/team"
)

func (e *Engine) team(p *Project) *team.Team {
	return team.New(p.store.db, p.Memories, e.projectDir(p.Namespace))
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
	Remote string
	Name   string // if empty, the one from an earlier join, or else git's
	Auto   bool
	Agree  func(team.Offer) error    // to what would be shared
	IsMe   func(member string) error // asked when the team has a member of that name already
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
		return t.Join(ctx, url, offer.Member, j.Auto, func() error { return j.IsMe(offer.Member) })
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
		problems := map[string]string{}
		if err != nil && ctx.Err() == nil {
			problems[""] = "the last team sync failed: " + err.Error()
		}
		return Synced{synced, p.scope()}, errors.Join(err, e.ReportProblems(p.Place, "team", problems))
	})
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
		status, _ = team.New(s.db, nil, "").Status()
	}
	return status
}

// teamCopies warns that taking memories away does so for teammates too, but does not reach into a git log.
func (e *Engine) teamCopies(p *Project, ids ...string) []string {
	ids = slices.DeleteFunc(ids, func(id string) bool {
		shared, _ := e.team(p).Has(id) // a remark is not worth a failure
		return !shared
	})
	if len(ids) == 0 {
		return nil
	}
	const named = 10
	warning := "teammates lose it at their next sync, but its text stays in the team's log until a person runs `mesh team purge " + ids[0] + "`"
	if len(ids) > 1 {
		warning += fmt.Sprintf("; the same goes for %d more: %s", len(ids)-1, strings.Join(ids[1:min(len(ids), named)], ", "))
	}
	return []string{warning}
}
