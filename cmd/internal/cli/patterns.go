package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"mesh/engine/caller"
	"mesh/engine/memory"
)

func (a *app) patternsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "patterns",
		Short: "Show the main topics, unanswered questions, and the memories that are unused, stale or need a check",
		Args:  noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			out, err := a.engine.Memories.Patterns(ctx, a.caller, struct{}{})
			if err != nil {
				return err
			}
			return a.print(out, func() {
				slices.SortStableFunc(out.TopTopics, func(x, y memory.Topic) int { return y.Count - x.Count })
				a.printf("Patterns in %s\n", out.Namespace)
				a.printSection("Topics", rowsOf(out.TopTopics, func(t memory.Topic) []string {
					return []string{fmt.Sprint(t.Count), t.Topic}
				}))
				a.printSection("Asked and never answered", rowsOf(out.MemoryGaps, func(g memory.Gap) []string {
					return []string{fmt.Sprint(g.Asks), g.Query}
				}))
				a.printSection("Never an answer", rowsOf(out.UnusedMemories, excerptRow))
				a.printMarked("Stale", out.StaleMemories)
				a.printMarked("Needs a check", out.NeedsCheck)
			})
		}),
	}
}

func (a *app) printMarked(heading string, excerpts []memory.Excerpt) {
	if len(excerpts) > 0 {
		a.printHeading(heading)
	}
	for _, e := range excerpts {
		a.table(a.stdout, [][]string{excerptRow(e)}, nil)
		a.printChangedLines("", e.ChangedLines)
	}
}

func excerptRow(e memory.Excerpt) []string {
	return []string{e.ID[:8], caller.Signed(e.Content, e.Byline), e.Headline}
}
