package cli

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/setup"
	"mesh/engine/config"
	"mesh/installer"
	"mesh/watcher"
)

func (a *app) reconcile(ctx context.Context, mode installer.Mode, release string) error {
	place, err := a.engine.Projects.Places.Locate(ctx, a.caller.Dir)
	if err != nil {
		return err
	}
	repairs := mode != installer.Check
	if place.Root == "" || (repairs && !place.Clone.SetUp) {
		return errNotSetUp
	}
	if repairs && a.engine.Settings.ReadOnly {
		return errors.New("a repair writes, and Mesh is read-only here (MESH_READ_ONLY, or read_only in config.toml): pass --check")
	}
	if release != "" {
		if err := a.releaseFile(place.Root, release); err != nil {
			return err
		}
	}

	settings, err := config.LoadProject(place.Root)
	if err != nil {
		return err
	}
	a.warn(settings.Unknown)
	site, err := setup.Site(a.engine, place, a.getenv)
	if err != nil {
		return err
	}
	findings, err := watcher.Reconcile(ctx, a.engine, place, site, settings, mode)
	if err != nil {
		return err
	}
	if err := a.printFindings(findings); err != nil {
		return err
	}

	stillDrifted := slices.ContainsFunc(findings, func(f installer.Finding) bool { return !f.Repaired })
	if stillDrifted && release == "" {
		return errReported
	}
	return nil
}

// releaseFile stops Mesh from managing a file. A relative name starts from the working directory.
func (a *app) releaseFile(root, name string) error {
	path := name
	if !filepath.IsAbs(name) && !strings.HasPrefix(name, "~") {
		if dir, err := filepath.EvalSymlinks(a.caller.Dir); err == nil {
			path = filepath.Join(dir, name)
		}
	}
	if err := installer.Release(root, path); err != nil {
		return err
	}
	a.say("Released %s in %s.", name, config.ProjectFile)
	return nil
}

func (a *app) printFindings(findings []installer.Finding) error {
	if findings == nil {
		findings = []installer.Finding{} // [] in JSON, not null
	}
	return a.print(reconcileReply{Findings: findings}, func() {
		if len(findings) == 0 {
			a.printf("Nothing has drifted.\n")
		}
		for _, f := range findings {
			a.printf("%s\n", f.Message)
			if f.Advice != "" {
				a.printf("  %s\n", f.Advice)
			}
		}
	})
}

// reconcileReply is what `mesh reconcile` found.
type reconcileReply struct {
	Findings []installer.Finding `json:"findings"`
}

func (a *app) reconcileCommand() *cobra.Command {
	var check bool
	var release string
	cmd := &cobra.Command{
		Use:     "reconcile",
		Short:   "Repair rules blocks and hooks that have drifted",
		Example: "  mesh reconcile --check\n  mesh reconcile --release AGENTS.md",
		Args:    noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			mode := installer.Force
			switch {
			case check:
				mode = installer.Check
			case release != "":
				mode = installer.Auto // releasing one file is no reason to overrule the others
			}
			return a.reconcile(ctx, mode, release)
		}),
	}
	cmd.Flags().BoolVar(&check, "check", false, "only report, and exit with 1 if anything has drifted")
	cmd.Flags().StringVar(&release, "release", "", "stop managing this file, by listing it in .mesh.toml")
	cmd.MarkFlagsMutuallyExclusive("check", "release")
	return cmd
}
