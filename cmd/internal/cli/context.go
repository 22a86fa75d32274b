package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"mesh/engine/choice"
	"mesh/engine/memory"
)

func (a *app) contextCommand() *cobra.Command {
	selection := memory.Selection{Count: new(int), MinConfidence: new(float64)}
	cmd := &cobra.Command{
		Use:     "context [QUERY]",
		Short:   "Print memories to paste into a prompt: those that match, or the key ones",
		Example: `  mesh context "deploying" --format xml`,
		RunE: a.action(func(ctx context.Context, args []string) error {
			selection.Query = strings.TrimSpace(selection.Query + " " + strings.Join(args, " "))
			out, err := a.engine.Memories.Context(ctx, a.caller, selection)
			if err != nil {
				return err
			}
			return a.print(out, func() {
				if out.Context == "" {
					a.say("Nothing is known about that in %s.", out.Namespace)
				} else {
					a.printf("%s\n", strings.TrimSuffix(out.Context, "\n"))
				}
			})
		}),
	}
	flags := cmd.Flags()
	flags.StringVarP(&selection.Query, "query", "q", "", "the same as QUERY")
	flags.IntVarP(selection.Count, "count", "n", 10, "how many, up to 50")
	flags.StringVar((*string)(&selection.Format), "format", "markdown", choice.Join[memory.Format]())
	flags.Float64Var(selection.MinConfidence, "min-confidence", 0.3, "leave out what has faded below this")
	flags.StringVarP((*string)(&selection.Type), "type", "t", "", "only this type")
	flags.StringSliceVar(&selection.Tags, "tags", nil, "only those with any of these tags")
	return cmd
}
