package cli

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/setup"
	"mesh/installer"
	"mesh/installer/host"
)

func (a *app) initCommand() *cobra.Command {
	var options setup.Options
	var stealth bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Set this repository up: hooks, rules block, skill and MCP entry",
		Example: `  mesh init
  mesh init --dry-run
  mesh init --agents claude-code,codex --yes`,
		Args: noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			if stealth {
				options.Scope = installer.Stealth
			}
			options.Yes = a.yes
			report, err := a.setupRunner(options.DryRun).Init(ctx, options)
			if err != nil {
				return err
			}
			return a.printSetup(report)
		}),
	}
	a.addInstallFlags(cmd, &options)
	flags := cmd.Flags()
	flags.BoolVar(&stealth, "stealth", false, "write nothing in the work tree: connect the agents in your own settings")
	flags.BoolVar(&options.NoWatch, "no-watch", false, "never start the sidecar from a session")
	flags.BoolVar(&options.NoCapture, "no-capture", false, "do not propose memories from a session when its agent stops")
	return cmd
}

// addInstallFlags adds those that `mesh init` and `mesh install` share.
func (a *app) addInstallFlags(cmd *cobra.Command, options *setup.Options) {
	flags := cmd.Flags()
	flags.StringSliceVar(&options.Hosts, "agents", nil,
		"the hosts to connect: "+strings.Join(host.IDs(), ", ")+" or all (default: those found)")
	flags.BoolVarP(&a.yes, "yes", "y", false, "agree to the plan and to every offer")
	flags.BoolVar(&options.DryRun, "dry-run", false, "only show the plan and its diff")
	flags.BoolVar(&options.Guard, "guard", false, "add a hook that denies catastrophic shell commands")
	flags.BoolFunc("wake", "let mail wake your idle sessions, in every project; --wake=false ends that", func(value string) error {
		on, err := strconv.ParseBool(value)
		if err != nil {
			return err
		}
		options.Wake = &on
		return nil
	})
	flags.BoolVar(&options.Force, "force", false, "replace an edited skill, and another server that is called mesh")
	flags.BoolVar(&options.NoAllowTools, "no-allow-tools", false, "let hosts go on asking before each of Mesh's tools")
}

func (a *app) printSetup(report setup.Report) error {
	a.warn(report.Notes)
	return a.print(report, func() {
		if !report.Applied {
			return
		}
		if report.Root == "" {
			a.printf("Mesh is installed for %s.\n", strings.Join(report.Hosts, ", "))
			return
		}

		a.printf("%s is set up, in the namespace %s.\n", report.Root, report.Namespace)
		a.printRegistered(*report.Agent)
		if report.InGit && slices.ContainsFunc(report.Steps, installer.Step.IsShared) {
			a.say("Commit the files that Mesh wrote in the work tree, so that your teammates' agents get them too.")
		}
		if len(report.Steps) > 0 {
			a.say("Next, start a new session of your agent here. `mesh status` shows whether its hooks have run.")
		}
		printBullets(a, "What Mesh already knows", report.Introduction.Lines(), func(line string) string { return line })
		if try := report.Introduction.Try; try != "" {
			a.printf("Try `%s`.\n", try)
		}
	})
}
