package watcher

import (
	"context"

	"mesh/engine"
	"mesh/engine/config"
	"mesh/engine/project"
	"mesh/engine/registry"
	"mesh/installer"
)

// Site describes a place to the installer. It creates nothing.
func Site(e *engine.Engine, place project.Place, binary string, getenv func(string) string) (site installer.Site, err error) {
	site = installer.Site{
		Root:     place.Root,
		Repo:     place.Repo,
		CloneID:  place.Clone.ID,
		Home:     e.Settings.Home,
		UserHome: e.Settings.UserHome,
		Binary:   binary,
		Getenv:   getenv,
	}
	if registry.Exists(site.Home) {
		site.Registry, err = e.Projects.Places.Registry()
	}
	return site, err
}

// Reconcile runs the installer's repair on one work tree, and leaves what is still wrong for the brief to tell.
func Reconcile(
	ctx context.Context, e *engine.Engine, place project.Place, site installer.Site, settings config.Project, mode installer.Mode,
) ([]installer.Finding, error) {
	findings, err := installer.Reconcile(ctx, site, settings, mode)
	if err != nil || mode == installer.Check {
		return findings, err
	}
	problems := map[string]string{}
	for _, f := range findings {
		if !f.Repaired && !f.Retry {
			problems[f.Path] = f.Message
		}
	}
	return findings, e.Projects.Places.ReportProblems(place, place.DriftJob(), problems)
}
