package cli

import (
	"context"

	"github.com/spf13/cobra"

	"mesh/engine/memory"
	"mesh/engine/task"
)

func (a *app) digestCommand() *cobra.Command {
	var hours float64
	cmd := &cobra.Command{
		Use:     "digest",
		Short:   "Show what was learned and finished lately",
		Example: "  mesh digest --hours 72",
		Args:    takes(0, 0),
		RunE: a.action(func(ctx context.Context, _ []string) error {
			out, err := a.engine.Reports.Digest(ctx, a.caller, hours)
			if err != nil {
				return err
			}
			defer a.sayHiddenMemories(ctx)
			return a.print(out, func() {
				a.printf("%s since %s: %d learned, %d finished\n", out.Namespace, out.Since.Local().Format(minuteLayout), len(out.Memories), len(out.CompletedItems))
				a.printSection("Learned", rowsOf(out.Memories, func(m memory.Memory) []string { return append(alone(m.SourceAgent), memoryRow(m)...) }))
				a.printSection("Finished", rowsOf(out.CompletedItems, func(i task.Item) []string { return []string{i.CompletedBy, i.ShortID, i.Title + ": " + i.Summary} }))
				if out.OpenConflicts+out.Quarantined > 0 {
					a.printf("\nFor `mesh review`: %d in conflict, %d in quarantine\n", out.OpenConflicts, out.Quarantined)
				}
			})
		}),
	}
	cmd.Flags().Float64Var(&hours, "hours", 24, "how far back to look")
	return cmd
}
