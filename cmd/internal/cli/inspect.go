package cli

import (
	"context"

	"github.com/spf13/cobra"

	"mesh/engine/memory"
)

func (a *app) inspectCommand() *cobra.Command {
	listing := memory.Listing{Limit: new(int)}
	cmd := &cobra.Command{
		Use:        "inspect",
		Short:      "List the newest memories",
		SuggestFor: []string{"list", "memories"},
		Example:    "  mesh inspect --type decision --limit 20\n  mesh inspect --quarantined",
		Args:       noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			out, err := a.engine.Memories.Inspect(ctx, a.caller, listing)
			if err != nil {
				return err
			}
			defer a.sayHiddenMemories(ctx)
			return a.print(out, func() {
				for _, m := range out.Memories {
					a.printMemory("- ", m)
				}
				a.printTasks(out.Items)
				a.sayListed(len(out.Memories), out.Total, "memory", out.Namespace)
			})
		}),
	}
	flags := cmd.Flags()
	flags.IntVar(listing.Limit, "limit", 10, "how many")
	flags.StringVarP((*string)(&listing.Type), "type", "t", "", "only this type")
	flags.StringVar(&listing.Tag, "tag", "", "only those with this tag")
	flags.BoolVar(&listing.QuarantinedOnly, "quarantined", false, "only what waits for approval")
	flags.BoolVar(&listing.OutOfUse, "retired", false, "only the retired and the replaced")
	cmd.MarkFlagsMutuallyExclusive("quarantined", "retired")
	return cmd
}
