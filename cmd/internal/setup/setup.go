// Package setup decides what `mesh init`, `install` and `uninstall` do, and does it.
// It prints nothing: what the person is shown or asked goes through a Dialog.
package setup

import (
	"context"
	"errors"

	"mesh/engine"
	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/ops/agents"
	"mesh/engine/project"
	"mesh/installer"
	"mesh/watcher"
)

var errReadOnly = errors.New("this writes, and Mesh is read-only here (MESH_READ_ONLY, or read_only in config.toml): pass --dry-run")

// Runner sets Mesh up for one caller, or takes it out.
type Runner struct {
	Engine *engine.Engine
	Caller caller.Caller
	Getenv func(string) string
	Dialog Dialog
}

// Dialog is how a Runner talks to the person.
type Dialog struct {
	// ShowPlan lists a plan's files under a subject, such as "For your user".
	ShowPlan func(plan *installer.Plan, subject string)
	// ConfirmPlan returns an error unless the person agrees to the plan that was shown.
	ConfirmPlan func() error
	// Agree asks a question whose default is yes.
	Agree func(question string) bool
	// Say reports progress.
	Say func(format string, args ...any)
	// Passphrase asks for that of an encrypted file.
	Passphrase func() (string, error)
	// JoinTeam joins the team of MESH_TEAM, or offers the one that .mesh.toml names. It returns notes for the report.
	JoinTeam func(context.Context) (notes []string, err error)
	// OfferModel offers to download the embedding model. It cannot fail a set-up, since everything works by keyword.
	OfferModel func(context.Context)
	// OfferMultilingual offers the model for other languages than English, and reports whether that is now in use.
	OfferMultilingual func(context.Context) bool
}

// Site describes a place to the installer, with the path by which hooks should call this program.
func Site(e *engine.Engine, place project.Place, getenv func(string) string) (installer.Site, error) {
	binary, err := installer.StableBinary(getenv)
	if err != nil {
		return installer.Site{}, err
	}
	return watcher.Site(e, place, binary, getenv)
}

func (r Runner) site(place project.Place) (installer.Site, error) {
	return Site(r.Engine, place, r.Getenv)
}

// ManifestWriter returns a function that records an approved agent in its folder's .mesh.toml.
func ManifestWriter(e *engine.Engine, getenv func(string) string) agents.ManifestWriter {
	return func(ctx context.Context, place project.Place, folder string, table config.Agent) error {
		site, err := watcher.Site(e, place, "", getenv)
		if err != nil {
			return err
		}
		return installer.WriteAgent(ctx, site, folder, table)
	}
}
