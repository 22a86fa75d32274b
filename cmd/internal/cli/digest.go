package cli

import (
	"context"

	"github.com/spf13/cobra"

	"mesh/engine/memory"
	"mesh/engine/ops/reports"
	"mesh/engine/task"
)

func (a *app) digestCommand() *cobra.Command {
	var hours float64
	cmd := &cobra.Command{
		Use:     "digest",
		Short:   "Show what was learned and finished lately",
		Example: "  mesh digest --hours 72",
		Args:    noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			out, err := a.engine.Reports.Digest(ctx, a.caller, hours)
			if err != nil {
				return err
			}
			defer a.sayHiddenMemories(ctx)
			return a.print(out, func() { a.printDigest(out) })
		}),
	}
	cmd.Flags().Float64Var(&hours, "hours", 24, "how far back to look")
	return cmd
}

func (a *app) printDigest(digest reports.DigestReply) {
	a.printf("%s since %s: %d learned, %d finished\n",
		digest.Namespace, digest.Since.Local().Format(minuteLayout), len(digest.Memories), len(digest.CompletedItems))
	a.printSection("Learned", rowsOf(digest.Memories, func(m memory.Memory) []string {
		return []string{m.SourceAgent, memoryLine(m)}
	}))
	a.printSection("Finished", rowsOf(digest.CompletedItems, func(item task.Item) []string {
		return []string{item.CompletedBy, item.ShortID, item.SignedTitle() + item.Standing.Remark() + ": " + item.Summary}
	}))
	if digest.OpenConflicts+digest.Quarantined > 0 {
		a.printf("\nFor `mesh review`: %d in conflict, %d in quarantine\n", digest.OpenConflicts, digest.Quarantined)
	}
}
