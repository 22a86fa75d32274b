package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/setup"
)

func (a *app) installCommand() *cobra.Command {
	var options setup.Options
	var where scopeFlags
	var hooks bool
	cmd := &cobra.Command{
		Use:     "install",
		Short:   "Connect your agents to Mesh, for every project or for one",
		Example: "  mesh install --hooks\n  mesh install --agents cursor --dry-run",
		Args:    noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			if err := a.enterScope(where); err != nil {
				return err
			}
			options.Yes = a.yes
			options.NoHooks = !hooks
			if !where.isProject() {
				return a.installForUser(ctx, options)
			}

			report, err := a.setupRunner(true).Init(ctx, options)
			if err != nil {
				return err
			}
			return a.printSetup(report)
		}),
	}
	a.addInstallFlags(cmd, &options)
	flags := cmd.Flags()
	flags.StringVar(&where.scope, "scope", "", "user (the default) or project")
	flags.StringVar(&where.dir, "dir", "", "the project's folder, for project scope (default: this one)")
	flags.BoolVar(&hooks, "hooks", false, "also add the agents' hooks, and at project scope git's")
	flags.BoolVar(&options.Apply, "apply", false, "carry the plan out without asking, and take up no offer")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "apply")
	return cmd
}

func (a *app) installForUser(ctx context.Context, options setup.Options) error {
	if a.namespace != "" {
		return errors.New("a namespace belongs to a project: add --scope project, or leave out --namespace")
	}
	runner := a.setupRunner(true)
	report, err := runner.InstallForUser(ctx, options)
	if err != nil {
		return err
	}
	if err := a.printSetup(report); err != nil {
		return err
	}

	if options.DryRun || !runner.NeedsInit(ctx) {
		return nil
	}
	return a.offerInit(ctx, options)
}

// offerInit takes only an answer typed at a terminal: nobody who installs for the user expects a repository to change.
func (a *app) offerInit(ctx context.Context, options setup.Options) error {
	unattended := a.yes || a.json || options.Apply
	if unattended || !a.confirm("Also set this repository up, with git hooks and files for the team?") {
		a.note("for git hooks, the sidecar and files for the team, run `mesh init` in this repository")
		return nil
	}

	options.NoHooks = false
	report, err := a.setupRunner(false).Init(ctx, options)
	if err != nil {
		return err
	}
	return a.printSetup(report)
}
