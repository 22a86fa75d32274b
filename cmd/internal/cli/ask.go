package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mesh/engine/memory"
	"mesh/engine/ops/memories"
)

func (a *app) askCommand() *cobra.Command {
	query := memory.Query{N: new(int)}
	var noStale bool
	cmd := &cobra.Command{
		Use:        "ask QUERY",
		Short:      "Search the memory by meaning and keyword",
		SuggestFor: []string{"recall", "search", "find"},
		Example:    `  mesh ask "what port does postgres use?" -n 3`,
		Args:       atLeastOneArg,
		RunE: a.action(func(ctx context.Context, args []string) error {
			query.Query = strings.Join(args, " ")
			query.IncludeStale = new(!noStale)
			out, err := a.engine.Memories.Recall(ctx, a.caller, query)
			if err != nil {
				return err
			}
			defer a.sayHiddenMemories(ctx)
			return a.print(out, func() { a.printRecallResults(out) })
		}),
	}
	flags := cmd.Flags()
	flags.IntVarP(query.N, "n", "n", 5, "how many, up to 50")
	flags.StringVarP((*string)(&query.Type), "type", "t", "", "only this type")
	flags.StringSliceVar(&query.Tags, "tags", nil, "only those with any of these tags")
	flags.StringVar(&query.Since, "since", "", "only those stored since a span ago such as 24h or 2w, a date or time, or a git tag")
	flags.StringVar(&query.Until, "until", "", "only those stored until then; a date includes its day")
	flags.BoolVar(&noStale, "no-stale", false, "leave out stale memories, but not those that only need a check")
	return cmd
}

func (a *app) printRecallResults(out memories.RecallReply) {
	if out.DidYouMean != "" {
		a.say("Did you mean: %s", out.DidYouMean)
	}
	switch {
	case len(out.Results) > 0:
	case len(out.FromRepository) > 0:
		a.printf("No memory in %s answers that.\n", out.Namespace)
	default:
		a.printf("Nothing is known about that in %s.\n", out.Namespace)
	}
	for i, hit := range out.Results {
		a.printMemory(fmt.Sprintf("%d. ", i+1), hit.Memory, hit.MatchReason)
	}
	if len(out.OtherPossible) > 0 {
		a.printHeading("Weak matches:")
	}
	for _, hit := range out.OtherPossible {
		a.printMemory("-  ", hit.Memory, hit.MatchReason)
	}
	a.printPassages(out.FromRepository)
	a.warn(out.Warnings)
}
