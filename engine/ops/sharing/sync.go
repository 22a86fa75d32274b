package sharing

import (
	"context"
	"errors"
	"fmt"

	"mesh/engine/caller"
	"mesh/engine/project"
	"mesh/engine/team"
)

// SyncReply is the reply of whatever ends in a sync.
type SyncReply struct {
	team.Synced
	project.Scope
}

// Sync exchanges events with the team.
func (o *Ops) Sync(ctx context.Context, c caller.Caller) (SyncReply, error) {
	if err := o.checkJoined(ctx, c); err != nil {
		return SyncReply{}, err
	}
	return o.syncAfter(ctx, c, "team_sync", func(*team.Team) error { return nil })
}

// checkJoined comes before a write, which would create the store.
func (o *Ops) checkJoined(ctx context.Context, c caller.Caller) error {
	status, err := o.Status(ctx, c)
	if err != nil {
		return err
	}
	if !status.Joined {
		return team.ErrNotJoined
	}
	return nil
}

// SyncIfAuto is the sidecar's job, for a person who turned that on.
func (o *Ops) SyncIfAuto(ctx context.Context, dir string) error {
	c := caller.Caller{Agent: "mesh", Dir: dir}
	status, err := o.Status(ctx, c)
	if err != nil || !status.Auto {
		return err
	}
	_, err = o.Sync(ctx, c)
	return err
}

// Purge erases a memory or task on every replica, and from the remote's log. It takes an id, or a name such as task-3.
func (o *Ops) Purge(ctx context.Context, c caller.Caller, id string) (SyncReply, error) {
	if c.IsAgent() {
		return SyncReply{}, project.OnlyPerson("team purge ID")
	}
	p, err := o.projects.Open(ctx, c, project.Reads)
	if err != nil {
		return SyncReply{}, err
	}
	p.AllowReview()
	id = idOf(p, id)
	return o.syncAfter(ctx, c, "team_purge", func(t *team.Team) error { return t.Purge(ctx, c, id) })
}

// syncAfter does something with the team, and then syncs.
func (o *Ops) syncAfter(ctx context.Context, c caller.Caller, action string, first func(*team.Team) error) (reply SyncReply, err error) {
	p, err := o.projects.Begin(ctx, c, action, project.Writes)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)
	p.Refresh(ctx)

	t := team.Of(p)
	if err := first(t); err != nil {
		return reply, err
	}
	synced, err := t.Sync(ctx)
	if err == nil && synced.Received > 0 {
		p.RefreshMemories(ctx) // so that the next reader need not wait for their verdicts
	}
	return SyncReply{synced, p.Scope()}, errors.Join(err, o.reportProblems(p, err))
}

// reportProblems has `mesh status` tell why a sync failed, and it and the brief tell what teammates withdrew.
// The sidecar's syncs have no other way to reach the person.
func (o *Ops) reportProblems(p *project.Project, syncErr error) error {
	status, err := team.Of(p).Status()
	if err != nil {
		return err
	}
	problems := map[string]string{}
	if failure := status.Failure(); failure != "" && syncErr != nil {
		problems[""] = failure + ": " + syncErr.Error()
	}
	switch count := len(status.Withdrawn); {
	case count == 1:
		problems["withdrawn"] = status.Withdrawn[0].Notice()
	case count > 1:
		problems["withdrawn"] = fmt.Sprintf("teammates withdrew %d of your memories and tasks, which are kept here as private: "+
			"`mesh team status` lists them", count)
	}
	return o.projects.Places.ReportProblems(p.Place, project.TeamJob, problems)
}
