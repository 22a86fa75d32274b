package cli

import (
	"context"

	"github.com/spf13/cobra"

	"mesh/engine/brief"
	"mesh/engine/changelog"
	"mesh/engine/choice"
)

func (a *app) briefCommand() *cobra.Command {
	var request brief.Request
	var format changelog.Format
	cmd := &cobra.Command{
		Use:     "brief",
		Short:   "Print what an agent is told as its session starts",
		Example: "  mesh brief --max-tokens 300",
		Args:    noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			if err := choice.Pick("format", &format, changelog.Markdown); err != nil {
				return err
			}
			out, err := a.engine.Reports.Brief(ctx, a.caller, request)
			if err != nil {
				return err
			}
			if format == changelog.JSON {
				return a.printJSON(out)
			}
			return a.print(out, func() { a.printMarkdown(out.Markdown) })
		}),
	}
	cmd.Flags().IntVar(&request.MaxTokens, "max-tokens", 0, "the budget, at 4 characters a token (default: .mesh.toml's, or 500)")
	cmd.Flags().StringVar((*string)(&format), "format", "markdown", choice.Join[changelog.Format]())
	return cmd
}
