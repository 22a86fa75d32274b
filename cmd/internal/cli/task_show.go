package cli

import (
	"context"
	"fmt"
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
		Args:  exactArgs(1),
		RunE: a.action(func(ctx context.Context, args []string) error {
			out, err := a.engine.Tasks.Show(ctx, a.caller, tasks.Ref{ItemID: args[0]})
			if err != nil {
				return err
			}
			var subtasks tasks.ListReply
			if !a.json && out.Item.Progress.Total > 0 {
				listing := task.Listing{Status: "all", ParentID: out.Item.ID, Limit: new(defaultTaskLimit)}
				subtasks, err = a.engine.Tasks.List(ctx, a.caller, listing)
				if err != nil {
					return err
				}
			}
			return a.print(out, func() { a.printTask(out.Shown, subtasks.Listed) })
		}),
	}
}

func (a *app) printTask(shown task.Shown, subtasks task.Listed) {
	item := shown.Item
	a.printf("%s\n\n", a.paint(strong, item.ShortID+" "+guard.OneLine(item.SignedTitle())))
	var progress string
	if item.Progress.Total > 0 {
		progress = fmt.Sprintf("%d of %d done", item.Progress.Done, item.Progress.Total)
	}
	var since string
	if item.TakenAt != 0 {
		since = item.TakenAt.Local().Format(minuteLayout)
	}
	a.printFields([][]string{
		{"id", item.ID},
		{"status", words.Of(item.Status)},
		{"standing", string(item.Standing)},
		{"priority", string(item.Priority)},
		{"claimed by", item.ClaimedBy},
		{"started by", item.StartedBy},
		{"taken by", item.TakenBy},
		{"since", since},
		{"depends on", strings.Join(item.DependsOn, ", ")},
		{"progress", progress},
		{"tags", strings.Join(item.Tags, ", ")},
		{"description", item.Description},
		{"note", item.Note},
		{"summary", item.Summary},
		{"evidence", strings.Join(item.Evidence, ", ")},
	})
	if subtasks.Count > 0 {
		a.printHeading(countedHeading("Tasks", subtasks.Count, subtasks.Count+subtasks.More))
		a.printTasks(subtasks.Items)
	}

	a.printSection("Commits", rowsOf(item.Commits, commitRow))

	var rows [][]string
	for _, e := range shown.Events {
		what, text := words.TaskEvent(e.Type, e.Fields)
		rows = append(rows, []string{e.At.Local().Format(minuteLayout), e.Author, what, text})
	}
	a.printSection("History", rows)
}
