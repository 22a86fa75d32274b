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
	var all bool
	cmd := &cobra.Command{
		Use:     "digest",
		Short:   "Show what was learned and finished lately",
		Example: "  mesh digest --hours 72",
		Args:    noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			limit := memory.MaxPrinted
			if all || a.json {
				limit = memory.Unlimited
			}
			out, err := a.engine.Reports.Digest(ctx, a.caller, hours, limit)
			if err != nil {
				return err
			}
			defer a.sayHiddenMemories(ctx)
			return a.print(out, func() { a.printDigest(out) })
		}),
	}
	cmd.Flags().Float64Var(&hours, "hours", 24, "how far back to look")
	cmd.Flags().BoolVar(&all, "all", false, "list every memory, as JSON does, and not only the latest 1,000")
	return cmd
}

func (a *app) printDigest(digest reports.DigestReply) {
	a.printf("%s since %s: %d learned, %d finished\n",
		digest.Namespace, digest.Since.Local().Format(minuteLayout), digest.Learned, len(digest.CompletedItems))
	title := "Learned"
	if digest.Learned > len(digest.Memories) {
		title = "Learned (the latest; --all lists every one)"
	}
	a.printSection(title, rowsOf(digest.Memories, func(m memory.Memory) []string {
		return []string{m.SourceAgent, memoryLine(m)}
	}))
	a.printSection("Finished", rowsOf(digest.CompletedItems, func(item task.Item) []string {
		return []string{item.CompletedBy, item.ShortID, item.SignedTitle() + item.Standing.Remark() + ": " + item.Summary}
	}))
	if digest.OpenConflicts+digest.Quarantined > 0 {
		a.printf("\nFor `mesh review`: %d in conflict, %d in quarantine\n", digest.OpenConflicts, digest.Quarantined)
	}
}
