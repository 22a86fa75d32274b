// Package cli is the command line: flags, human output and exit codes.
// Data goes to stdout and talk to stderr.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"mesh/engine"
	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/guard"
)

// app is what every command works with.
type app struct {
	getenv func(string) string
	stdin  *os.File
	stdout io.Writer
	stderr *os.File

	namespace      string
	json           bool
	includePrivate bool
	noPrivate      bool
	yes            bool

	engine *engine.Engine // set by open
	caller caller.Caller
}

// errReported ends a command with exit code 1 when its output has already said why.
var errReported = errors.New("failed")

// Main runs the command line and returns the exit code.
func Main() int {
	a := &app{getenv: os.Getenv, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	args := os.Args[1:]
	if strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") == "mesh-server" {
		args = append([]string{"server"}, args...)
	}
	root := a.commandFor(args)
	root.SetArgs(args)
	err := root.ExecuteContext(context.Background())
	if a.engine != nil {
		_ = a.engine.Close() // every write is on disk already
	}
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintln(a.stderr, bad.on("mesh:", a.coloured(a.stderr)), guard.OneLine(err.Error()))
	}
	return 1
}

// commandFor spares a hook, which an agent waits for at every step, the making of all the other commands.
func (a *app) commandFor(args []string) *cobra.Command {
	if len(args) < 3 || args[0] != "hook" {
		return a.rootCommand()
	}
	root := &cobra.Command{Use: "mesh"}
	root.AddCommand(a.hookCommand())
	return root
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "mesh",
		Short: "One memory, task ledger and changelog for all the coding agents on a repository",
		Example: `  mesh init
  mesh add "We use pnpm, not npm"
  mesh ask "which package manager?"
  mesh task add "Rate-limit the login endpoint"
  mesh brief`,
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.namespace, "namespace", "", "use this namespace, not the project's")
	flags.BoolVar(&a.json, "json", false, "print JSON")
	flags.BoolVar(&a.includePrivate, "include-private", false, "show private rows too")
	flags.BoolVar(&a.noPrivate, "no-private", false, "hide private rows (the default)")

	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Set-up", a.initCommand(), a.installCommand(), a.uninstallCommand(), a.setupCommand(), a.statusCommand(), a.doctorCommand())
	group("Memory", a.addCommand(), a.askCommand(), a.inspectCommand(), a.updateCommand(), a.forgetCommand(), a.moveCommand(),
		a.historyCommand(), a.contextCommand(), a.patternsCommand(), a.digestCommand())
	group("Review", a.captureCommand(), a.reviewCommand(), a.conflictsCommand(), a.approveCommand(), a.whyCommand(), a.auditCommand())
	group("Tasks", a.taskCommand(), a.briefCommand(), a.logCommand())
	group("Code", a.codeCommand(), a.linkCommand(), a.unlinkCommand())
	group("Agents", a.agentsCommand(), a.messageCommand())
	group("Data", a.importCommand(), a.exportCommand(), a.backupCommand(), a.restoreCommand(), a.namespacesCommand(),
		a.teamCommand(), a.encryptCommand(), a.runCommand())
	group("Sidecar", a.watchCommand(), a.reconcileCommand(), a.pauseCommand(true), a.pauseCommand(false), a.hookCommand())
	group("Serve", a.dashboardCommand(), a.serverCommand(), a.httpCommand(), a.toolCommand())
	root.AddCommand(a.versionCommand())
	guide(root)
	return root
}

// open reads the settings and works out who is calling.
func (a *app) open() error {
	settings, err := config.Load(a.getenv)
	if err != nil {
		return err
	}
	dir, err := os.Getwd()
	if err != nil {
		return fmt.Errorf("the working directory is gone (%w): change to another", err)
	}
	a.engine = engine.Open(settings)
	a.caller = caller.FromShell(a.getenv, dir)
	a.caller.Namespace, a.caller.IncludePrivate = a.namespace, a.includePrivate && !a.noPrivate
	if a.caller.IncludePrivate && !a.engine.Projects.Policy.MayReadPrivate(a.caller) {
		return errors.New("private rows are not shown to agents: leave out --include-private, or ask a person to run this")
	}
	return nil
}

// action is a command's work, with the engine open.
func (a *app) action(work func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if err := a.open(); err != nil {
			return err
		}
		a.offerToUnlock()
		return work(cmd.Context(), args)
	}
}

// given returns the flag's value if the user gave it, else nil.
func given[T any](cmd *cobra.Command, flag string, value T) *T {
	if !cmd.Flags().Changed(flag) {
		return nil
	}
	return &value
}
