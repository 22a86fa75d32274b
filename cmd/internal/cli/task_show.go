package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine/guard"
	"mesh/engine/ops/tasks"
	"mesh/engine/task"
)

func (a *app) taskShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "show ID",
		Short: "Show a task with its commits and history, or a goal with its tasks",
		Args:  takes(1, 1),
		RunE: a.action(func(ctx context.Context, args []string) error {
			out, err := a.engine.Tasks.Show(ctx, a.caller, tasks.Ref{ItemID: args[0]})
			if err != nil {
				return err
			}
			var parts tasks.ListReply
			if !a.json && out.Item.Progress.Total > 0 {
				if parts, err = a.engine.Tasks.List(ctx, a.caller, task.Listing{Status: "all", ParentID: out.Item.ID, Limit: new(listed)}); err != nil {
					return err
				}
			}
			return a.print(out, func() { a.printShown(out.Shown, parts.Listed) })
		}),
	}
}

const minuteLayout = "2006-01-02 15:04"

func (a *app) printShown(shown task.Shown, parts task.Listed) {
	item := shown.Item
	a.printf("%s\n\n", a.paint(strong, item.ShortID+" "+guard.OneLine(item.Title)))
	var progress string
	if item.Progress.Total > 0 {
		progress = fmt.Sprintf("%d of %d done", item.Progress.Done, item.Progress.Total)
	}
	a.printFields([][]string{
		{"id", item.ID}, {"status", words.Of(item.Status)}, {"priority", string(item.Priority)}, {"claimed by", item.ClaimedBy},
		{"started by", item.StartedBy}, {"depends on", strings.Join(item.DependsOn, ", ")}, {"progress", progress},
		{"tags", strings.Join(item.Tags, ", ")}, {"description", item.Description}, {"note", item.Note},
		{"summary", item.Summary}, {"evidence", strings.Join(item.Evidence, ", ")},
	})
	if parts.Count > 0 {
		a.printHeading(partOf("Tasks", parts.Count, parts.Count+parts.More))
		a.printItems(parts.Items)
	}

	a.printSection("Commits", rowsOf(item.Commits, describeCommit))

	var rows [][]string
	for _, e := range shown.Events {
		what, text := words.TaskEvent(e.Type, e.Fields)
		rows = append(rows, []string{e.At.Local().Format(minuteLayout), e.Author, what, text})
	}
	a.printSection("History", rows)
}

func describeCommit(commit task.Commit) []string {
	const namedFiles = 3
	files := strings.Join(commit.Files[:min(len(commit.Files), namedFiles)], ", ")
	if more := len(commit.Files) + commit.MoreFiles - namedFiles; more > 0 {
		files += fmt.Sprintf(" and %d more", more)
	}
	remarks := []string{words.Linked(commit.LinkedBy), commit.Agent, commit.State()}
	return []string{commit.Short(), commit.Subject, files, strings.Join(slices.DeleteFunc(remarks, func(r string) bool { return r == "" }), ", ")}
}
