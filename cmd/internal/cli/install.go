package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"mesh/engine/project"
	"mesh/installer"
)

// where is the flags that `mesh install` and `mesh uninstall` share.
type where struct{ scope, dir string }

const userScope, projectScope = "user", "project"

// settle checks the flags, and makes --dir the working directory.
func (w where) settle(a *app) error {
	if w.scope != "" && w.scope != userScope && w.scope != projectScope {
		return fmt.Errorf("--scope is %.40q: give user or project", w.scope)
	}
	if w.dir == "" {
		return nil
	}
	dir, err := filepath.Abs(w.dir)
	if info, statErr := os.Stat(dir); err != nil || statErr != nil || !info.IsDir() {
		return fmt.Errorf("--dir %s is not a folder: name the project's", w.dir)
	}
	a.caller.Dir = dir
	return nil
}

func (a *app) installCommand() *cobra.Command {
	options := initOptions{diff: true}
	var at where
	var hooks bool
	cmd := &cobra.Command{
		Use:     "install",
		Short:   "Connect your agents to Mesh, for every project or for one",
		Example: "  mesh install --hooks\n  mesh install --agents cursor --dry-run",
		Args:    takes(0, 0),
		RunE: a.action(func(ctx context.Context, _ []string) error {
			if err := at.settle(a); err != nil {
				return err
			}
			options.NoHooks = !hooks
			switch {
			case at.scope == projectScope || at.scope == "" && at.dir != "":
				return a.printInit(a.initialise(ctx, options))
			case a.namespace != "":
				return errors.New("a namespace belongs to a project: add --scope project, or leave out --namespace")
			}
			if err := a.printInit(a.installForUser(ctx, options)); err != nil || options.dryRun {
				return err
			}
			return a.offerInit(ctx, options)
		}),
	}
	a.installFlags(cmd, &options)
	flags := cmd.Flags()
	flags.StringVar(&at.scope, "scope", "", "user (the default) or project")
	flags.StringVar(&at.dir, "dir", "", "the project's folder, for project scope (default: this one)")
	flags.BoolVar(&hooks, "hooks", false, "also add the agents' hooks, and at project scope git's")
	flags.BoolVar(&options.apply, "apply", false, "carry the plan out without asking, and take up no offer")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "apply")
	return cmd
}

func (a *app) installForUser(ctx context.Context, options initOptions) (report initReport, err error) {
	options.Scope = installer.User
	site, err := a.site(project.Place{})
	if err != nil {
		return report, err
	}
	if report.Plan, err = a.agreePlan(ctx, site, options, "For your user", false); err != nil {
		return report, err
	}
	if !options.dryRun {
		if site.Registry, err = a.engine.Projects.Places.Registry(); err == nil {
			err = report.Apply(ctx, site)
		}
		if err == nil {
			err = a.setWake(options)
		}
		if report.Applied = err == nil; err != nil {
			return report, err
		}
	}
	a.warn(report.Notes)
	return report, nil
}

// offerInit takes only an answer typed at a terminal: nobody who installs for the user expects a repository to change.
func (a *app) offerInit(ctx context.Context, options initOptions) error {
	place, err := a.engine.Projects.Places.Locate(ctx, a.caller.Dir)
	if err != nil || place.Repo == nil || place.Clone.SetUp {
		return nil //nolint:nilerr // the install is done, whatever is wrong with this folder
	}
	if a.yes || a.json || !a.offer(options, "Also set this repository up, with git hooks and files for the team?") {
		a.warn([]string{"for git hooks, the sidecar and files for the team, run `mesh init` in this repository"})
		return nil
	}
	options.NoHooks, options.diff = false, false
	return a.printInit(a.initialise(ctx, options))
}
