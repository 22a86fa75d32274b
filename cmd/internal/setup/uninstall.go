package setup

import (
	"context"
	"errors"
	"slices"
	"strings"

	"mesh/engine/network"
	"mesh/engine/project"
	"mesh/engine/registry"
	"mesh/installer"
	"mesh/watcher"
)

// Uninstallation is what `mesh uninstall` would remove.
type Uninstallation struct {
	Plan   *installer.Plan
	Agents []network.Agent // those that leave the network

	place       project.Place
	site        installer.Site
	endsProject bool // it is set up now, and will not be
}

// IsEmpty reports whether there is nothing to remove.
func (u Uninstallation) IsEmpty() bool {
	return !u.endsProject && len(u.Plan.Steps) == 0 && len(u.Agents) == 0
}

// PlanUninstall writes nothing. Unless it is for a dry run, it fails where Mesh is read-only.
func (r Runner) PlanUninstall(ctx context.Context, removal installer.UninstallOptions, dryRun bool) (Uninstallation, error) {
	if r.Engine.Settings.ReadOnly && !dryRun {
		return Uninstallation{}, errReadOnly
	}
	place, err := r.placeToUninstall(ctx, removal)
	if err != nil {
		return Uninstallation{}, err
	}
	site, err := r.site(place)
	if err != nil {
		return Uninstallation{}, err
	}

	removal.Namespace = place.Clone.Namespace
	plan, err := installer.PlanUninstall(ctx, site, removal)
	if err != nil {
		return Uninstallation{}, err
	}
	if !removal.Project && len(plan.Steps) > 0 {
		plan.Notes = append(plan.Notes, noteOtherProjects(site)...)
	}

	u := Uninstallation{Plan: plan, place: place, site: site}
	if removal.EndsProject() {
		u.endsProject = place.Clone.SetUp
		u.Agents, err = r.Engine.Agents.RegisteredAt(place)
		if err != nil {
			return Uninstallation{}, err
		}
	}
	return u, nil
}

// placeToUninstall is empty if only the user's settings are meant.
func (r Runner) placeToUninstall(ctx context.Context, removal installer.UninstallOptions) (project.Place, error) {
	if removal.User {
		return project.Place{}, nil
	}
	place, err := r.Engine.Projects.Places.Locate(ctx, r.Caller.Dir)
	if err != nil {
		return project.Place{}, err
	}
	if removal.Project && place.Root == "" {
		return project.Place{}, errors.New("this folder is in no project: change to one, or pass --dir")
	}
	return place, nil
}

// Uninstall carries a plan out. The agents leave the network even if a file cannot be changed.
func (r Runner) Uninstall(ctx context.Context, u Uninstallation) error {
	filesErr := r.removeFiles(ctx, u)
	agentsErr := r.Engine.Agents.Unregister(u.Agents)
	return errors.Join(filesErr, agentsErr)
}

func (r Runner) removeFiles(ctx context.Context, u Uninstallation) error {
	// Repairs end first, or the sidecar would put back what is being removed.
	if u.endsProject {
		u.place.Clone.SetUp = false
		u.place.Clone.Consent = registry.Consent{}
		if err := u.site.Registry.Save(u.place.Clone); err != nil {
			return err
		}
		if err := watcher.ControlOf(r.Engine, u.place).Stop(ctx); err != nil {
			return err
		}
	}
	if len(u.Plan.Steps) == 0 && u.site.Registry == nil {
		return nil // applying would create a data folder, only for its lock
	}

	applyErr := u.Plan.Apply(ctx, u.site)
	clearErr := r.Engine.Projects.Places.ReportProblems(u.place, u.place.DriftJob(), nil)
	return errors.Join(applyErr, clearErr)
}

// noteOtherProjects warns of the projects that may have relied on the user's files.
func noteOtherProjects(site installer.Site) []string {
	if site.Registry == nil {
		return nil
	}
	roots, _ := site.Registry.SetUpRoots() // it is only a note
	roots = slices.DeleteFunc(roots, func(root string) bool { return root == site.Root })
	if len(roots) == 0 {
		return nil
	}
	return []string{"other projects may rely on what goes from your own settings: " + strings.Join(roots, ", ") +
		"; --scope project spares them, and `mesh init` in one brings it back"}
}
