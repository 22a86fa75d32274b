package cli

import (
	"context"

	"github.com/spf13/cobra"

	"mesh/engine/changelog"
	"mesh/engine/choice"
)

func (a *app) logCommand() *cobra.Command {
	var request changelog.Request
	var stats bool
	cmd := &cobra.Command{
		Use:        "log",
		Short:      "Print the changelog: finished work, decisions and commits",
		SuggestFor: []string{"changelog"},
		Example:    "  mesh log --since 24h\n  mesh log --since v1.2.0 --until v1.3.0\n  mesh log --stats",
		Args:       noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			if stats {
				return a.printLogStats(ctx, request)
			}
			if a.json {
				request.Format = changelog.JSON
			}
			out, err := a.engine.Tasks.Log(ctx, a.caller, request)
			if err != nil {
				return err
			}
			if out.Changelog == "" { // the reply to a request for JSON has entries, and no Markdown
				return a.printJSON(out)
			}
			a.printMarkdown(out.Changelog)
			return nil
		}),
	}
	cmd.Flags().StringVar(&request.Since, "since", "", "a span such as 90m, 24h or 2w, a date or time, or a git tag (default 7d before --until)")
	cmd.Flags().StringVar(&request.Until, "until", "", "the same; a date includes its day (default now)")
	cmd.Flags().StringVar((*string)(&request.Format), "format", "markdown", choice.Join[changelog.Format]())
	cmd.Flags().BoolVar(&request.All, "all", false, "list every decision, as JSON does, and not only the latest 1,000")
	cmd.Flags().BoolVar(&stats, "stats", false, "count the finished tasks by week, with their lead times (12 weeks without --since)")
	return cmd
}
