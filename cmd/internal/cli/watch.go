package cli

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/setup"
	"mesh/engine/project"
	"mesh/hooks"
	"mesh/watcher"
)

func (a *app) watchCommand() *cobra.Command {
	var once, withMCP bool
	var port int
	var dir string
	options := watcher.Options{Getenv: a.getenv, Log: a.stderr}
	cmd := &cobra.Command{
		Use:     "watch",
		Aliases: []string{"daemon"},
		Short:   "Run the sidecar: repair rules and hooks, record commits, keep the model warm",
		Example: `  mesh watch
  mesh watch start --idle-timeout 2h
  mesh watch logs
  mesh watch stop`,
		Args: noArgs,
	}
	cmd.RunE = a.action(func(ctx context.Context, _ []string) error {
		if err := a.workIn(dir); err != nil {
			return err
		}
		place, err := a.placeToWatch(ctx)
		if err != nil {
			return err
		}
		ctx, stop := untilInterrupted(ctx)
		defer stop()
		switch {
		case once:
			return watcher.Once(ctx, a.engine, place, a.getenv, log.New(a.stderr, "", 0))
		case cmd.Flags().Changed("port"):
			return a.watchOnPort(ctx, place, options, port, withMCP)
		case withMCP:
			a.engine.Projects.Indexes.LongLived = true
			return a.watchAndServe(ctx, place, options)
		}
		return a.watch(ctx, place, options)
	})
	flags := cmd.Flags()
	flags.BoolVar(&once, "once", false, "run each job once, and exit")
	flags.BoolVar(&withMCP, "mcp", false, "also serve MCP on stdin and stdout, and exit when stdin closes")
	flags.StringVar(&dir, "dir", "", "watch the repository in this folder, in place of the working one")
	flags.IntVar(&port, "port", 0, portUsage)
	flags.BoolVar(&options.Background, "background", false, "give way to a sidecar that is started in a terminal")
	flags.DurationVar(&options.IdleTimeout, "idle-timeout", 0, "exit after this long without work, such as 30m")
	cmd.PersistentFlags().BoolVarP(&a.yes, "yes", "y", false, "set the repository up without asking, if it is not")
	cmd.MarkFlagsMutuallyExclusive("once", "mcp")
	cmd.MarkFlagsMutuallyExclusive("once", "port")
	cmd.AddCommand(
		a.watchStartCommand(),
		a.controlCommand("stop", "Stop the sidecar", a.stopSidecar),
		a.controlCommand("status", "Tell whether the sidecar runs", a.sidecarStatus),
		a.controlCommand("unload", "Have the sidecar free the model until it is next needed", a.unloadModel),
		a.controlCommand("logs", "Print the sidecar's log", a.printSidecarLog),
	)
	return cmd
}

// workIn takes a folder for the caller's, unless it is "".
func (a *app) workIn(dir string) error {
	if dir == "" {
		return nil
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("--dir %q is not a folder: name the repository's", dir)
	}
	dir, err := filepath.Abs(dir)
	a.caller.Dir = dir
	return err
}

// placeToWatch first sets the repository up, if nobody has.
func (a *app) placeToWatch(ctx context.Context) (project.Place, error) {
	if a.engine.Settings.ReadOnly {
		return project.Place{}, errors.New("the sidecar writes, and Mesh is read-only here (MESH_READ_ONLY, or read_only in config.toml)")
	}
	place, err := a.engine.Projects.Places.Locate(ctx, a.caller.Dir)
	if err != nil {
		return place, err
	}
	if place.Clone.SetUp {
		return place, nil
	}
	if place.Repo == nil {
		return place, errNotSetUp
	}
	report, err := a.setupRunner(false).Init(ctx, setup.Options{Yes: a.yes})
	if err != nil {
		return place, err
	}
	a.warn(report.Notes)
	return a.engine.Projects.Places.Locate(ctx, a.caller.Dir)
}

var errNotSetUp = errors.New("this folder is in no project that was set up: change to a repository, and run `mesh init`")

func (a *app) watch(ctx context.Context, place project.Place, options watcher.Options) error {
	options.ServeHooks = func(ctx context.Context, root string) error {
		return hooks.Serve(ctx, a.engine, root, withSetUp)
	}
	err := watcher.Run(ctx, a.engine, place, options)
	if errors.Is(err, watcher.ErrRunning) {
		a.say("%v; `mesh watch stop` ends it", err)
		return nil
	}
	return err
}

// watchAndServe serves MCP for as long as its client stays, whatever becomes of the watching.
func (a *app) watchAndServe(ctx context.Context, place project.Place, options watcher.Options) error {
	ctx, cancel := context.WithCancel(ctx)
	watching := make(chan error, 1)
	go func() { watching <- a.watch(ctx, place, options) }()
	err := a.serveMCP(ctx, func(string) {})
	cancel()
	if watchErr := <-watching; !errors.Is(watchErr, context.Canceled) {
		err = errors.Join(err, watchErr)
	}
	return err
}
