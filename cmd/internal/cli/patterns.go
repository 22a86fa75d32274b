package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"mesh/engine/memory"
)

func (a *app) patternsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "patterns",
		Short: "Show the main topics, unanswered questions, and unused and stale memories",
		Args:  noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			out, err := a.engine.Memories.Patterns(ctx, a.caller, struct{}{})
			if err != nil {
				return err
			}
			return a.print(out, func() {
				excerpt := func(e memory.Excerpt) []string { return []string{e.ID[:8], e.Content, e.Reason} }
				slices.SortStableFunc(out.TopTopics, func(x, y memory.Topic) int { return y.Count - x.Count })
				a.printf("Patterns in %s\n", out.Namespace)
				a.printSection("Topics", rowsOf(out.TopTopics, func(t memory.Topic) []string {
					return []string{fmt.Sprint(t.Count), t.Topic}
				}))
				a.printSection("Asked and never answered", rowsOf(out.MemoryGaps, func(g memory.Gap) []string {
					return []string{fmt.Sprint(g.Asks), g.Query}
				}))
				a.printSection("Never an answer", rowsOf(out.UnusedMemories, excerpt))
				a.printSection("Stale", rowsOf(out.StaleMemories, excerpt))
			})
		}),
	}
}
