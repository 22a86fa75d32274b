package setup

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"mesh/engine/config"
	"mesh/engine/project"
	"mesh/installer"
)

// RecordTeam writes the remote that the project has joined in .mesh.toml, so that a fresh clone learns of the team.
// It leaves alone a file that names a team already, and a work tree that was set up without the file.
func (r Runner) RecordTeam(ctx context.Context) error {
	p, err := r.Engine.Projects.Find(ctx, r.Caller, project.Reads)
	if err != nil || p.Root == "" {
		return err
	}
	settings, err := config.LoadProject(p.Root)
	if err != nil {
		return err
	}
	_, err = os.Lstat(filepath.Join(p.Root, config.ProjectFile))
	isStealth := p.Clone.SetUp && errors.Is(err, os.ErrNotExist)
	if isStealth || settings.Team.Remote != "" {
		return nil
	}

	remote, err := r.Engine.Sharing.ToRecord(ctx, r.Caller)
	if err != nil {
		return err
	}
	if remote == "" {
		return errors.New("its address may hold a credential")
	}
	site, err := r.site(p.Place)
	if err != nil {
		return err
	}
	if err := installer.WriteTeam(ctx, site, remote); err != nil {
		return err
	}
	r.Dialog.Say("%s now names the remote. Commit it, and teammates' clones will offer to join.", config.ProjectFile)
	return nil
}
