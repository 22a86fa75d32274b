// Package cli is the command line: flags, human output and exit codes.
// Data goes to stdout and talk to stderr.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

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
		fmt.Fprintln(a.stderr, bad.apply("mesh:", a.coloured(a.stderr)), guard.OneLine(err.Error()))
	}
	return 1
}

// commandFor builds only the hook command for a call to a hook, since an agent waits for one at every step.
func (a *app) commandFor(args []string) *cobra.Command {
	if len(args) < 3 || args[0] != "hook" {
		if a.getenv("GOGC") == "" {
			limitGarbage()
		}
		return a.rootCommand()
	}
	root := &cobra.Command{Use: "mesh", CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true}}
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

	addGroup(root, "Set-up", a.initCommand(), a.installCommand(), a.uninstallCommand(), a.setupCommand(), a.statusCommand(), a.doctorCommand())
	addGroup(root, "Memory", a.addCommand(), a.askCommand(), a.inspectCommand(), a.updateCommand(), a.forgetCommand(), a.moveCommand(),
		a.historyCommand(), a.contextCommand(), a.patternsCommand(), a.digestCommand())
	addGroup(root, "Review", a.captureCommand(), a.reviewCommand(), a.checkCommand(), a.conflictsCommand(), a.approveCommand(),
		a.whyCommand(), a.auditCommand())
	addGroup(root, "Tasks", a.taskCommand(), a.briefCommand(), a.logCommand())
	addGroup(root, "Code", a.codeCommand(), a.linkCommand(), a.unlinkCommand())
	addGroup(root, "Agents", a.agentsCommand(), a.messageCommand())
	addGroup(root, "Data", a.importCommand(), a.exportCommand(), a.backupCommand(), a.restoreCommand(), a.namespacesCommand(),
		a.teamCommand(), a.encryptCommand(), a.runCommand())
	addGroup(root, "Sidecar", a.watchCommand(), a.reconcileCommand(), a.pauseCommand(), a.resumeCommand(), a.hookCommand())
	addGroup(root, "Serve", a.dashboardCommand(), a.serverCommand(), a.httpCommand(), a.toolCommand())
	root.AddCommand(a.versionCommand())
	addUsageHelp(root)
	return root
}

// addGroup adds commands that the help lists under one title.
func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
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
	a.caller.Namespace = a.namespace
	a.caller.IncludePrivate = a.includePrivate && !a.noPrivate
	if a.caller.IncludePrivate && !a.engine.Projects.Policy.MayReadPrivate(a.caller) {
		return errors.New("private rows are not shown to agents: leave out --include-private, or ask a person to run this")
	}
	return nil
}

// action wraps a command's work so that it runs with the engine open.
func (a *app) action(work func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if err := a.open(); err != nil {
			return err
		}
		a.enablePassphrasePrompt()
		if err := work(cmd.Context(), args); err != nil {
			return err
		}
		if cmd.Parent().Name() != "team" { // those sync for themselves
			a.sendIfUnattended(cmd.Context())
		}
		return nil
	}
}

func untilInterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// Commands returns the command tree, to be described and not run.
func Commands() *cobra.Command { return new(app).rootCommand() }
