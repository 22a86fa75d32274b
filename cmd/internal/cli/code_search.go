package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mesh/engine/choice"
	"mesh/engine/code"
	"mesh/engine/guard"
	"mesh/engine/ops/codemap"
)

func (a *app) codeSearchCommand() *cobra.Command {
	request := codemap.SearchRequest{N: new(int), Linked: new(bool)}
	cmd := &cobra.Command{
		Use:   "search QUERY",
		Short: "Search symbols, docs, API routes and memories, or find the files for a task",
		Example: "  mesh code search \"where are tokens refreshed?\"\n  mesh code search \"create user\" --scope api\n" +
			"  mesh code search \"retry failed uploads\" --scope files",
		Args: atLeastOneArg,
		RunE: a.codeAction(func(ctx context.Context, args []string) error {
			request.Query = strings.Join(args, " ")
			out, err := askWithinBudget(ctx, a, a.engine.Code.Search, request)
			if err != nil {
				return err
			}
			return a.print(out, func() {
				a.printSearchResults(out)
				a.printCut(out.Notice)
			})
		}),
	}
	flags := cmd.Flags()
	flags.IntVarP(request.N, "n", "n", 8, "how many, up to 50")
	flags.StringVar((*string)(&request.Scope), "scope", "", "one of "+choice.Join[code.Scope]())
	flags.BoolVar(request.Linked, "linked", true, "search linked repositories too")
	addBudgetFlag(cmd, &request.MaxTokens)
	return cmd
}

func (a *app) printSearchResults(out codemap.SearchReply) {
	if len(out.Results)+len(out.Files)+len(out.Commits)+len(out.Memories) == 0 {
		a.printf("Nothing in %s plainly matches that.\n", out.Namespace)
	}
	for i, hit := range out.Results {
		a.printCodeHit(fmt.Sprintf("%d. ", i+1), hit)
	}
	for i, file := range out.Files {
		bullet := fmt.Sprintf("%d. ", i+1)
		a.printf("%s%s\n", bullet, a.paint(strong, guard.OneLine(file.Path)))
		a.printf("%*s%s\n", len(bullet), "", guard.OneLine(file.Why))
	}
	a.printCommits("", out.Commits)
	if len(out.OtherPossible) > 0 {
		a.printHeading("Weak matches:")
	}
	for _, hit := range out.OtherPossible {
		a.printCodeHit("-  ", hit)
	}
	if len(out.Memories) > 0 {
		a.printHeading("Memories:")
	}
	for _, hit := range out.Memories {
		a.printMemory("-  ", hit.Memory, hit.MatchReason)
	}
	a.warn(out.Warnings)
}

func (a *app) printCodeHit(bullet string, hit code.Hit) {
	a.printf("%s%s  %s\n", bullet, a.paint(strong, guard.OneLine(string(hit.Kind)+" "+hit.Name)), a.paint(faint, guard.OneLine(locationOf(hit.Mention))))
	for _, line := range []string{hit.Signature, hit.Text} {
		if line != "" {
			a.printf("%*s%s\n", len(bullet), "", guard.OneLine(line))
		}
	}
}
