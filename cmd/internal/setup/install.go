package setup

import (
	"context"

	"mesh/engine/project"
	"mesh/installer"
)

// InstallForUser connects the agents in the user's own settings, for every project.
func (r Runner) InstallForUser(ctx context.Context, options Options) (Report, error) {
	options.Scope = installer.User
	site, err := r.site(project.Place{})
	if err != nil {
		return Report{}, err
	}
	plan, err := r.agreePlan(ctx, site, options, "For your user", false)
	if err != nil {
		return Report{}, err
	}
	if options.DryRun {
		return Report{Plan: plan}, nil
	}

	// The registry is created only now that the plan is agreed to.
	site.Registry, err = r.Engine.Projects.Places.Registry()
	if err != nil {
		return Report{}, err
	}
	if err := plan.Apply(ctx, site); err != nil {
		return Report{}, err
	}
	if err := r.setWake(options); err != nil {
		return Report{}, err
	}
	return Report{Plan: plan, Applied: true}, nil
}

// NeedsInit reports whether the caller is in a git repository that is not set up.
func (r Runner) NeedsInit(ctx context.Context) bool {
	place, err := r.Engine.Projects.Places.Locate(ctx, r.Caller.Dir)
	return err == nil && place.Repo != nil && !place.Clone.SetUp
}

func (r Runner) setWake(options Options) error {
	if options.Wake == nil {
		return nil
	}
	return installer.SetSwitch(r.Engine.Settings.Home, "wake_idle_sessions", *options.Wake)
}
