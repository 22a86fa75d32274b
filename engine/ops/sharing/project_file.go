package sharing

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/git"
	"mesh/engine/project"
	"mesh/engine/team"
)

// Invitation tells of the team that a place without a store could join, or is "".
func (o *Ops) Invitation(place project.Place) string {
	return team.Invitation(place, team.Status{})
}

// Suggested is the address of the remote that .mesh.toml names. It connects to nothing, and its errors do not quote the file.
func (o *Ops) Suggested(ctx context.Context, c caller.Caller) (string, error) {
	p, err := o.projects.Find(ctx, c, project.Reads)
	if err != nil {
		return "", err
	}
	settings, problems := p.Config()
	if settings.Broken {
		return "", errors.New(problems[0])
	}
	if settings.Team.Remote == "" {
		return "", errors.New("give the team's remote, as in `mesh team join origin`")
	}
	address, err := git.SuggestedURL(ctx, p.Repo, p.Root, settings.Team.Remote)
	if err != nil {
		return "", fmt.Errorf("the team's remote in %s cannot be used (%w): ask the team for it, and run `mesh team join REMOTE`",
			config.ProjectFile, err)
	}
	return address, nil
}

// ToRecord is what .mesh.toml should say of the remote that a store has joined, or "" if that cannot be said without a credential.
// The clone's origin goes by that name, since each teammate reaches it in their own way.
func (o *Ops) ToRecord(ctx context.Context, c caller.Caller) (string, error) {
	p, err := o.projects.Open(ctx, c, project.Reads)
	if err != nil {
		return "", err
	}
	status, err := team.Of(p).Status()
	if err != nil {
		return "", err
	}
	if origin, err := git.RemoteURL(ctx, nil, p.Root, p.Repo.URLOf(ctx, "origin")); err == nil && origin == status.Remote {
		return "origin", nil
	}
	if strings.ContainsAny(status.Remote, "?#") { // a query may hold a token
		return "", nil
	}
	return git.WithoutLogin(status.Remote), nil
}
