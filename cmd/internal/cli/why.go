package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine/audit"
	"mesh/engine/code/history"
	"mesh/engine/ops/reports"
	"mesh/engine/task"
)

func (a *app) whyCommand() *cobra.Command {
	var action string
	var limit int
	cmd := &cobra.Command{
		Use:     "why [PATH]",
		Short:   "Show the decisions, tasks and commits behind a file; without one, the latest calls",
		Example: "  mesh why src/auth/token.go\n  mesh why --action recall --limit 5",
		Args:    atMostOneArg,
		RunE: a.action(func(ctx context.Context, args []string) error {
			if len(args) > 0 {
				return a.explainFile(ctx, args[0], limit)
			}
			return a.listCalls(ctx, reports.AuditRequest{Action: action, Limit: new(limit)})
		}),
	}
	cmd.Flags().StringVar(&action, "action", "", "only this one, such as learn, recall or task_update")
	cmd.Flags().IntVar(&limit, "limit", 20, "how many")
	return cmd
}

func (a *app) listCalls(ctx context.Context, request reports.AuditRequest) error {
	out, err := a.engine.Reports.Audit(ctx, a.caller, request)
	if err != nil {
		return err
	}
	return a.print(out, func() {
		if len(out.Calls) == 0 {
			a.say("No such calls are on record in %s.", out.Namespace)
		}
		a.table(a.stdout, rowsOf(out.Calls, callRow), nil)
	})
}

func (a *app) explainFile(ctx context.Context, path string, limit int) error {
	out, err := a.engine.Code.Why(ctx, a.caller, path, limit)
	if err != nil {
		return err
	}
	return a.print(out, func() {
		if len(out.Decisions)+len(out.Memories)+len(out.Tasks)+len(out.Commits) == 0 {
			a.printf("Nothing is known about %s.\n", out.Path)
			return
		}
		a.printf("%s\n", out.Path)
		a.printMemories("Decisions", out.Decisions)
		a.printMemories("Memories", out.Memories)
		a.printSection("Tasks", rowsOf(out.Tasks, func(i task.Item) []string {
			return []string{i.ShortID, words.Of(i.Status), i.SignedTitle() + i.Standing.Remark(), i.Summary}
		}))
		a.printCommits("Reasons", slices.DeleteFunc(out.History, func(c history.Commit) bool { return c.Body == "" && c.Reverts == "" }))
		a.printSection("Commits", rowsOf(out.Commits, func(c task.Commit) []string {
			return []string{c.Short(), c.At.Local().Format(time.DateOnly), c.Subject}
		}))
		a.warn(out.Warnings)
	})
}

func callRow(call audit.Call) []string {
	var remarks []string
	if call.Failed {
		remarks = append(remarks, "failed")
	}
	if call.IncludePrivate {
		remarks = append(remarks, "with private")
	}
	for _, id := range call.Subjects {
		remarks = append(remarks, fmt.Sprintf("%.8s", id))
	}
	return []string{
		call.At.Local().Format(time.DateTime),
		call.Author,
		call.Action,
		words.Took(call),
		strings.Join(remarks, " "),
	}
}
