package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"mesh/engine/caller"
	"mesh/engine/code/fit"
	"mesh/engine/ops/codemap"
)

func addBudgetFlag(cmd *cobra.Command, maxTokens *int) {
	cmd.Flags().IntVar(maxTokens, "max-tokens", 0, "the budget, at 4 characters a token (default: 1500 for what an agent reads, else none)")
}

// askWithinBudget shortens a reply if the request has a budget, or if an agent will read it, which pays for every token.
func askWithinBudget[Request codemap.Budgeted, Reply any, Pointer interface {
	*Reply
	fit.Reply
}](ctx context.Context, a *app, operation func(context.Context, caller.Caller, Request) (Reply, error), request Request) (Reply, error) {
	if request.Budget() != 0 || a.caller.IsAgent() && !a.json {
		operation = codemap.Fitted[Request, Reply, Pointer](operation)
	}
	return operation(ctx, a.caller, request)
}

// printCut says what was shortened, in the words of the command line.
func (a *app) printCut(notice fit.Notice) {
	if notice.Cut != "" {
		a.printf("\n%s\n", strings.Replace(notice.Cut, "call again with max_tokens:", "run it again with --max-tokens", 1))
	}
}
