package cli

import (
	"context"
	"errors"
	"io/fs"
	"log"
	"os"
	"time"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/health"
	"mesh/cmd/internal/setup"
	"mesh/engine/project"
	"mesh/watcher"
)

func (a *app) watchCommand() *cobra.Command {
	var once, withMCP bool
	var port int
	var cmd *cobra.Command
	options := watcher.Options{Getenv: a.getenv, Log: a.stderr}
	cmd = &cobra.Command{
		Use:     "watch",
		Aliases: []string{"daemon"},
		Short:   "Run the sidecar: repair rules and hooks, record commits, keep the model warm",
		Example: `  mesh watch
  mesh watch start --idle-timeout 2h
  mesh watch logs
  mesh watch stop`,
		Args: takes(0, 0),
		RunE: a.action(func(ctx context.Context, _ []string) error {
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
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&once, "once", false, "run each job once, and exit")
	flags.BoolVar(&withMCP, "mcp", false, "also serve MCP on stdin and stdout, and exit when stdin closes")
	flags.IntVar(&port, "port", 0, portUsage)
	flags.BoolVar(&options.Background, "background", false, "give way to a sidecar that is started in a terminal")
	flags.DurationVar(&options.IdleTimeout, "idle-timeout", 0, "exit after this long without work, such as 30m")
	cmd.PersistentFlags().BoolVarP(&a.yes, "yes", "y", false, "set the repository up without asking, if it is not")
	cmd.MarkFlagsMutuallyExclusive("once", "mcp")
	cmd.MarkFlagsMutuallyExclusive("once", "port")
	cmd.AddCommand(a.watchStartCommand(),
		a.controlCommand("stop", "Stop the sidecar", func(ctx context.Context, control watcher.Control) error {
			return errors.Join(control.Stop(ctx), a.printSidecar(control))
		}),
		a.controlCommand("status", "Tell whether the sidecar runs", func(_ context.Context, control watcher.Control) error {
			return a.printSidecar(control)
		}),
		a.controlCommand("unload", "Have the sidecar free the model until it is next needed", func(_ context.Context, control watcher.Control) error {
			if !control.State().Running {
				return a.printSidecar(control)
			}
			return control.Ask(watcher.Unload)
		}),
		a.controlCommand("logs", "Print the sidecar's log", func(_ context.Context, control watcher.Control) error {
			text, err := os.ReadFile(control.LogPath)
			if a.printf("%s", text); errors.Is(err, fs.ErrNotExist) {
				return nil
			}
			return err
		}))
	return cmd
}

// placeToWatch first sets the repository up, if nobody has.
func (a *app) placeToWatch(ctx context.Context) (project.Place, error) {
	if a.engine.Settings.ReadOnly {
		return project.Place{}, errors.New("the sidecar writes, and Mesh is read-only here (MESH_READ_ONLY, or read_only in config.toml)")
	}
	place, err := a.engine.Projects.Places.Locate(ctx, a.caller.Dir)
	if err != nil || place.Clone.SetUp {
		return place, err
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

func (a *app) watchStartCommand() *cobra.Command {
	var idle time.Duration
	var port int
	var cmd *cobra.Command
	cmd = &cobra.Command{
		Use:   "start",
		Short: "Start the sidecar in the background",
		Args:  takes(0, 0),
		RunE: a.action(func(ctx context.Context, _ []string) error {
			place, err := a.placeToWatch(ctx)
			if err != nil {
				return err
			}
			control := watcher.ControlOf(a.engine, place)
			if cmd.Flags().Changed("port") {
				return a.startOnPort(ctx, control, place.Root, idle, port)
			}
			if err := control.Start(ctx, place.Root, idle); err != nil {
				return err
			}
			return a.printSidecar(control)
		}),
	}
	cmd.Flags().IntVar(&port, "port", 0, portUsage)
	cmd.Flags().DurationVar(&idle, "idle-timeout", 0, "exit after this long without work, such as 30m")
	return cmd
}

func (a *app) controlCommand(name, short string, work func(context.Context, watcher.Control) error) *cobra.Command {
	return &cobra.Command{Use: name, Short: short, Args: takes(0, 0), RunE: a.action(func(ctx context.Context, _ []string) error {
		place, err := a.engine.Projects.Places.Locate(ctx, a.caller.Dir)
		if err != nil {
			return err
		}
		if place.Clone.ID == "" {
			return errNotSetUp
		}
		return work(ctx, watcher.ControlOf(a.engine, place))
	})}
}

func (a *app) printSidecar(control watcher.Control) error {
	state := control.State()
	return a.print(state, func() { a.printf("The sidecar is %s.\n", health.Sidecar(state).Detail) })
}
