package cli

import (
	"context"

	"github.com/spf13/cobra"

	"mesh/mcp"
	"mesh/watcher"
)

func (a *app) serverCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "server",
		Aliases: []string{"mcp"},
		Short:   "Serve MCP on stdin and stdout",
		Args:    noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			ctx, stop := untilInterrupted(ctx)
			defer stop()
			if a.pluginServerGivesWay(ctx) {
				return mcp.ServeNoTools(ctx, version(), a.stdin, a.stdout)
			}
			a.engine.Projects.Indexes.LongLived = true
			return a.serveMCP(ctx, a.sidecarStarter(ctx))
		}),
	}
}

// sidecarStarter returns what a server calls when a tool is used.
// The sidecar starts no sooner, because hosts also start a server just to probe it.
func (a *app) sidecarStarter(ctx context.Context) func(dir string) {
	return func(dir string) {
		place, err := a.engine.Projects.Places.Locate(ctx, dir)
		if err != nil {
			return
		}
		_ = watcher.AutoStart(a.engine, place) // everything works without it
	}
}

func (a *app) serveMCP(ctx context.Context, active func(dir string)) error {
	return mcp.ServeStdio(ctx, a.engine, a.mcpProcess(active), a.stdin, a.stdout)
}

func (a *app) mcpProcess(active func(dir string)) mcp.Process {
	return mcp.Process{Version: version(), Dir: a.caller.Dir, Namespace: a.namespace, Getenv: a.getenv, Active: active}
}
