package cli

import (
	"context"

	"github.com/spf13/cobra"

	"mesh/engine/code/index"
	"mesh/engine/project"
)

func (a *app) codeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "code",
		Short: "Look up, search and map the code, and see what a change may break",
		Example: `  mesh code search "where are logins checked?"
  mesh code lookup Server.Close
  mesh code impact
  mesh code map
  mesh code index --skipped`,
	}
	cmd.AddCommand(
		a.codeLookupCommand(),
		a.codeSearchCommand(),
		a.codeImpactCommand(),
		a.codeMapCommand(),
		a.codePRCommand(),
		a.codeCommitMsgCommand(),
		a.codeIndexCommand(),
		a.codeSymbolsCommand(),
	)
	return cmd
}

// codeAction is action for work that may have to index first.
func (a *app) codeAction(work func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return a.action(func(ctx context.Context, args []string) error {
		a.engine.Projects.Indexes.Progress = a.progressReporter("Indexing", "files")
		return work(ctx, args)
	})
}

func (a *app) indexProject(ctx context.Context) (project.Place, *index.Graph, error) {
	place, err := a.engine.Projects.Places.Locate(ctx, a.caller.Dir)
	if err != nil {
		return place, nil, err
	}
	graph, err := a.engine.Code.Index(ctx, place)
	return place, graph, err
}
