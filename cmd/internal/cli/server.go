package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"mesh/mcp"
	"mesh/watcher"
)

func (a *app) serverCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "server",
		Aliases: []string{"mcp"},
		Short:   "Serve MCP on stdin and stdout",
		Args:    takes(0, 0),
		RunE: a.action(func(ctx context.Context, _ []string) error {
			ctx, stop := untilInterrupted(ctx)
			defer stop()
			a.engine.Projects.Indexes.LongLived = true
			return a.serveMCP(ctx, a.wakeSidecar(ctx))
		}),
	}
}

// wakeSidecar is for when a tool is called, and no sooner: hosts also start a server just to probe it.
func (a *app) wakeSidecar(ctx context.Context) func(dir string) {
	return func(dir string) {
		if place, err := a.engine.Projects.Places.Locate(ctx, dir); err == nil {
			_ = watcher.AutoStart(a.engine, place) // everything works without it
		}
	}
}

func untilInterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

func (a *app) serveMCP(ctx context.Context, active func(dir string)) error {
	return mcp.ServeStdio(ctx, a.engine, a.process(active), a.stdin, a.stdout)
}

func (a *app) process(active func(dir string)) mcp.Process {
	return mcp.Process{Version: version(), Dir: a.caller.Dir, Namespace: a.namespace, Getenv: a.getenv, Active: active}
}

func (a *app) toolCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "tool NAME [JSON]",
		Short:   "Call any MCP tool, and print its reply",
		Example: `  mesh tool mesh_recall '{"query": "database port"}'`,
		Args:    takes(1, 2),
		RunE: a.action(func(ctx context.Context, args []string) error {
			var names []string
			for _, op := range a.engine.Tools() {
				if names = append(names, op.Name); op.Name != args[0] && op.Name != "mesh_"+args[0] {
					continue
				}
				out, err := op.Call(ctx, a.caller, json.RawMessage(strings.Join(args[1:], "")), nil)
				if err != nil {
					return err
				}
				a.json = true
				return a.print(out, nil)
			}
			return fmt.Errorf("no tool is called %.40q: use one of %s", args[0], strings.Join(names, ", "))
		}),
	}
}
