package sharing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"mesh/engine/caller"
	"mesh/engine/git"
	"mesh/engine/project"
	"mesh/engine/team"
)

// A cloud agent or a CI job has no person to ask, and its data is thrown away when it ends.
// It joins the team that MESH_TEAM names, and from then on sends each change at once.

const unattendedMember = "cloud"

// JoinUnattended joins the team of MESH_TEAM if need be, and syncs. A store that a person has shared is only synced.
func (o *Ops) JoinUnattended(ctx context.Context, c caller.Caller) (SyncReply, error) {
	p, err := o.projects.Open(ctx, c, project.Reads)
	if err != nil {
		return SyncReply{}, err
	}
	status, err := team.Of(p).Status()
	if err != nil {
		return SyncReply{}, err
	}
	if status.Joined && !status.Unattended {
		return o.Sync(ctx, c)
	}
	if !status.Joined {
		if err := o.checkNobodyIsHere(p); err != nil {
			return SyncReply{}, err
		}
	}

	settings := o.projects.Settings
	options := team.JoinOptions{Unattended: true, Auto: true, Hold: team.HoldInstructions, IsMe: func() error { return nil }}
	remote := settings.Team
	if remote != git.WithoutLogin(remote) {
		return SyncReply{}, errors.New("MESH_TEAM holds a credential or a user's name, which Mesh will not store: " +
			"give the address without, or the name of a remote of the clone")
	}
	if url := p.Repo.URLOf(ctx, remote); url != "" {
		remote = git.WithoutLogin(url) // each sync borrows the clone's
	}
	options.Remote, err = git.RemoteURL(ctx, nil, cmp.Or(p.Root, c.Dir), remote)
	if err != nil {
		return SyncReply{}, fmt.Errorf("MESH_TEAM: %w", err)
	}
	options.Member, err = team.MemberName(cmp.Or(settings.TeamName, status.Member, unattendedMember))
	if err != nil {
		return SyncReply{}, errors.New("MESH_TEAM_NAME cannot be a member's name: give a plain word, such as ci")
	}
	return o.syncAfter(ctx, c, "team_join", func(t *team.Team) error { return t.Join(ctx, options) })
}

// checkNobodyIsHere keeps a variable, which an agent or a repository's tools can set, from sharing a person's memory.
func (o *Ops) checkNobodyIsHere(p *project.Project) error {
	if p.Root == "" {
		return project.ErrNoProject
	}
	has, err := team.Of(p).Offer()
	if err != nil {
		return err
	}
	if has.Memories+has.Tasks+has.Withheld > 0 {
		return errors.New("MESH_TEAM joins only while the project has no memories or tasks here: " +
			"run this before anything is stored, or have a person run `mesh team join REMOTE`")
	}
	namespaces, err := o.projects.Stores.Namespaces()
	if err != nil {
		return err
	}
	hasOthers := slices.ContainsFunc(namespaces, func(name string) bool { return name != p.Namespace })
	if hasOthers && p.Caller.IsAgent() && !o.projects.Settings.AgentsMayAdopt {
		return project.OnlyPerson("team join REMOTE")
	}
	return nil
}

// SendIfUnattended follows a change. It does nothing unless the store joined by MESH_TEAM.
func (o *Ops) SendIfUnattended(ctx context.Context, c caller.Caller) error {
	const patience = 30 * time.Second
	p, err := o.projects.Open(ctx, c, project.Reads)
	if err != nil || p.Caller.ReadOnly {
		return nil // nothing can have been changed there
	}
	unattended, err := team.Of(p).IsUnattended()
	if err != nil || !unattended {
		return err
	}

	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if _, err := o.Sync(ctx, c); err != nil {
		return fmt.Errorf("the team does not have this change, which is lost with this machine unless `mesh team sync` succeeds: %w", err)
	}
	return nil
}
