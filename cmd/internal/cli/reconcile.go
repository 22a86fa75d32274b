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

func (a *app) reconcileCommand() *cobra.Command {
	var check bool
	var release string
	cmd := &cobra.Command{
		Use:     "reconcile",
		Short:   "Repair rules blocks and hooks that have drifted",
		Example: "  mesh reconcile --check\n  mesh reconcile --release AGENTS.md",
		Args:    takes(0, 0),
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

func (a *app) reconcile(ctx context.Context, mode installer.Mode, release string) error {
	place, err := a.engine.Projects.Places.Locate(ctx, a.caller.Dir)
	if err != nil {
		return err
	}
	if place.Root == "" || !place.Clone.SetUp && mode != installer.Check {
		return errNotSetUp
	}
	if a.engine.Settings.ReadOnly && mode != installer.Check {
		return errors.New("a repair writes, and Mesh is read-only here (MESH_READ_ONLY, or read_only in config.toml): pass --check")
	}
	if path := release; path != "" {
		if here, err := filepath.EvalSymlinks(a.caller.Dir); err == nil && !filepath.IsAbs(release) && !strings.HasPrefix(release, "~") {
			path = filepath.Join(here, release)
		}
		if err := installer.Release(place.Root, path); err != nil {
			return err
		}
		a.say("Released %s in %s.", release, config.ProjectFile)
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
	out := struct {
		Findings []installer.Finding `json:"findings"`
	}{append([]installer.Finding{}, findings...)}
	err = a.print(out, func() {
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
	if err == nil && release == "" && slices.ContainsFunc(findings, func(f installer.Finding) bool { return !f.Repaired }) {
		return errReported
	}
	return err
}
