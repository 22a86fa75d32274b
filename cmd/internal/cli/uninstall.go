package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mesh/engine/network"
	"mesh/engine/project"
	"mesh/engine/registry"
	"mesh/installer"
	"mesh/watcher"
)

func (a *app) uninstallCommand() *cobra.Command {
	var removal installer.UninstallOptions
	var at where
	var dryRun bool
	cmd := &cobra.Command{
		Use:     "uninstall",
		Short:   "Take Mesh out of your agents and this repository, and keep its data",
		Example: "  mesh uninstall --dry-run\n  mesh uninstall --agents cursor",
		Args:    takes(0, 0),
		RunE: a.action(func(ctx context.Context, _ []string) error {
			if err := at.settle(a); err != nil {
				return err
			}
			removal.User, removal.Project = at.scope == userScope, at.scope == projectScope || at.scope == "" && at.dir != ""
			return a.uninstall(ctx, removal, dryRun)
		}),
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&removal.Hosts, "agents", nil, "only from these hosts (default: all)")
	flags.StringVar(&at.scope, "scope", "", "only from this scope: user or project (default: both)")
	flags.StringVar(&at.dir, "dir", "", "the project's folder, for project scope (default: this one)")
	flags.BoolVar(&removal.Hooks, "hooks", false, "only the hooks")
	flags.BoolVar(&removal.Guard, "guard", false, "only the command guard")
	flags.BoolVar(&removal.Force, "force", false, "also what was there before, such as a teammate's entry, and an edited skill")
	flags.BoolVar(&dryRun, "dry-run", false, "only show the plan and its diff")
	flags.BoolVarP(&a.yes, "yes", "y", false, "do not ask")
	flags.BoolVar(&a.yes, "apply", false, "the same as --yes")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "apply")
	return cmd
}

func (a *app) uninstall(ctx context.Context, removal installer.UninstallOptions, dryRun bool) (err error) {
	if a.engine.Settings.ReadOnly && !dryRun {
		return errInstallReadOnly
	}
	var place project.Place
	if !removal.User {
		if place, err = a.engine.Projects.Places.Locate(ctx, a.caller.Dir); err != nil {
			return err
		}
	}
	if removal.Project && place.Root == "" {
		return errors.New("this folder is in no project: change to one, or pass --dir")
	}
	site, err := a.site(place)
	if err != nil {
		return err
	}
	removal.Namespace = place.Clone.Namespace
	plan, err := installer.PlanUninstall(ctx, site, removal)
	if err != nil {
		return err
	}
	report := struct {
		*installer.Plan
		Applied bool `json:"applied"`
	}{plan, !dryRun}
	ending := removal.EndsProject() && place.Clone.SetUp
	var agents []network.Agent
	if removal.EndsProject() {
		if agents, err = a.engine.Agents.RegisteredAt(place); err != nil {
			return err
		}
	}
	a.showPlan(plan, "To uninstall itself", dryRun)
	for _, agent := range agents {
		a.say("The agent %s leaves the network, with its mail.", agent.Name)
	}
	if !removal.Project && len(plan.Steps) > 0 {
		plan.Notes = append(plan.Notes, otherProjects(site)...)
	}
	a.warn(plan.Notes)
	idle := !ending && len(plan.Steps)+len(agents) == 0
	if !dryRun {
		if err := a.refusal(idle || a.agree("Go ahead?")); err != nil {
			return err
		}
		if err := errors.Join(a.carryOut(ctx, plan, site, place, ending), a.engine.Agents.Unregister(agents)); err != nil {
			return err
		}
	}
	err = a.print(report, func() {
		if idle {
			a.printf("There is nothing to remove.\n")
		} else if !dryRun {
			a.printf("Removed. The memories, tasks and backups stay in %s.\n", site.Home)
		}
	})
	if err == nil && len(plan.Skipped) > 0 {
		return errReported
	}
	return err
}

// carryOut first ends repairs, or the sidecar would put back what is being removed.
func (a *app) carryOut(ctx context.Context, plan *installer.Plan, site installer.Site, place project.Place, ending bool) error {
	if ending {
		place.Clone.SetUp, place.Clone.Consent = false, registry.Consent{}
		if err := site.Registry.Save(place.Clone); err != nil {
			return err
		}
		if err := watcher.ControlOf(a.engine, place).Stop(ctx); err != nil {
			return err
		}
	}
	if len(plan.Steps) == 0 && site.Registry == nil {
		return nil // and so no data folder is made for the lock
	}
	return errors.Join(plan.Apply(ctx, site), a.engine.Projects.Places.ReportProblems(place, place.DriftJob(), nil))
}

// otherProjects warns of those that may have relied on the user's files.
func otherProjects(site installer.Site) []string {
	if site.Registry == nil {
		return nil
	}
	roots, _ := site.Registry.SetUpRoots() // it is only a note
	if roots = slices.DeleteFunc(roots, func(root string) bool { return root == site.Root }); len(roots) == 0 {
		return nil
	}
	return []string{"other projects may rely on what goes from your own settings: " + strings.Join(roots, ", ") +
		"; --scope project spares them, and `mesh init` in one brings it back"}
}
