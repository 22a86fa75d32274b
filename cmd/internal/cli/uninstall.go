package cli

import (
	"context"

	"github.com/spf13/cobra"

	"mesh/installer"
)

// uninstallReply is what `mesh uninstall` did, or would do.
type uninstallReply struct {
	*installer.Plan
	Applied bool `json:"applied"`
}

func (a *app) uninstallCommand() *cobra.Command {
	var options installer.UninstallOptions
	var where scopeFlags
	var dryRun bool
	cmd := &cobra.Command{
		Use:     "uninstall",
		Short:   "Take Mesh out of your agents and this repository, and keep its data",
		Example: "  mesh uninstall --dry-run\n  mesh uninstall --agents cursor",
		Args:    noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			if err := a.enterScope(where); err != nil {
				return err
			}
			options.User = where.scope == userScope
			options.Project = where.isProject()
			return a.uninstall(ctx, options, dryRun)
		}),
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&options.Hosts, "agents", nil, "only from these hosts (default: all)")
	flags.StringVar(&where.scope, "scope", "", "only from this scope: user or project (default: both)")
	flags.StringVar(&where.dir, "dir", "", "the project's folder, for project scope (default: this one)")
	flags.BoolVar(&options.Hooks, "hooks", false, "only the hooks")
	flags.BoolVar(&options.Guard, "guard", false, "only the command guard")
	flags.BoolVar(&options.Force, "force", false, "also what was there before, such as a teammate's entry, and an edited skill")
	flags.BoolVar(&dryRun, "dry-run", false, "only show the plan and its diff")
	flags.BoolVarP(&a.yes, "yes", "y", false, "do not ask")
	flags.BoolVar(&a.yes, "apply", false, "the same as --yes")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "apply")
	return cmd
}

func (a *app) uninstall(ctx context.Context, options installer.UninstallOptions, dryRun bool) error {
	runner := a.setupRunner(dryRun)
	removal, err := runner.PlanUninstall(ctx, options, dryRun)
	if err != nil {
		return err
	}
	a.showPlan(removal.Plan, "To uninstall itself", dryRun)
	for _, agent := range removal.Agents {
		a.say("The agent %s leaves the network, with its mail.", agent.Name)
	}
	a.warn(removal.Plan.Notes)

	if !dryRun {
		if !removal.IsEmpty() {
			if err := a.confirmPlan(); err != nil {
				return err
			}
		}
		if err := runner.Uninstall(ctx, removal); err != nil {
			return err
		}
	}

	err = a.print(uninstallReply{Plan: removal.Plan, Applied: !dryRun}, func() {
		if removal.IsEmpty() {
			a.printf("There is nothing to remove.\n")
		} else if !dryRun {
			a.printf("Removed. The memories, tasks and backups stay in %s.\n", a.engine.Settings.Home)
		}
	})
	if err != nil {
		return err
	}
	if len(removal.Plan.Skipped) > 0 {
		return errReported
	}
	return nil
}
