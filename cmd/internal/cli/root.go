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
	if !isHookCall(args) && a.getenv("GOGC") == "" {
		limitGarbage()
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
