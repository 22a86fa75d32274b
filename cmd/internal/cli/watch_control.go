package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/health"
	"mesh/watcher"
)

func (a *app) watchStartCommand() *cobra.Command {
	var idle time.Duration
	var port int
	cmd := &cobra.Command{
		Use:   "start",
		Short: "Start the sidecar in the background",
		Args:  noArgs,
	}
	cmd.RunE = a.action(func(ctx context.Context, _ []string) error {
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
	})
	cmd.Flags().IntVar(&port, "port", 0, portUsage)
	cmd.Flags().DurationVar(&idle, "idle-timeout", 0, "exit after this long without work, such as 30m")
	return cmd
}

func (a *app) controlCommand(name, short string, work func(context.Context, watcher.Control) error) *cobra.Command {
	return &cobra.Command{
		Use:   name,
		Short: short,
		Args:  noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			place, err := a.engine.Projects.Places.Locate(ctx, a.caller.Dir)
			if err != nil {
				return err
			}
			if place.Clone.ID == "" {
				return errNotSetUp
			}
			return work(ctx, watcher.ControlOf(a.engine, place))
		}),
	}
}

// stopSidecar prints the sidecar's state even if it would not stop.
func (a *app) stopSidecar(ctx context.Context, control watcher.Control) error {
	stopErr := control.Stop(ctx)
	return errors.Join(stopErr, a.printSidecar(control))
}

func (a *app) sidecarStatus(_ context.Context, control watcher.Control) error {
	return a.printSidecar(control)
}

func (a *app) unloadModel(_ context.Context, control watcher.Control) error {
	if !control.State().Running {
		return a.printSidecar(control)
	}
	return control.Ask(watcher.Unload)
}

func (a *app) printSidecarLog(_ context.Context, control watcher.Control) error {
	text, err := os.ReadFile(control.LogPath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	a.printf("%s", text)
	return nil
}

func (a *app) printSidecar(control watcher.Control) error {
	state := control.State()
	return a.print(state, func() { a.printf("The sidecar is %s.\n", health.Sidecar(state).Detail) })
}
