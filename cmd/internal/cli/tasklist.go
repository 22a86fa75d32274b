package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine"
	"mesh/engine/choice"
	"mesh/engine/guard"
	"mesh/engine/task"
)

const listed = 50 // tasks, unless more are asked for

func (a *app) taskListCommand() *cobra.Command {
	listing := task.Listing{Limit: new(int)}
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List tasks and goals",
		Args:  takes(0, 0),
		RunE: a.action(func(ctx context.Context, _ []string) error {
			out, err := a.engine.ListTasks(ctx, a.caller, listing)
			if err != nil {
				return err
			}
			defer a.sayHiddenTasks(ctx)
			return a.print(out, func() {
				a.printItems(out.Items)
				switch {
				case out.Count == 0 && listing.Status == "open":
					a.say("No open tasks in %s.", out.Namespace)
				case out.Count == 0:
					a.say("No task in %s matches.", out.Namespace)
				case out.More > 0:
					a.say("%d more; --limit shows them.", out.More)
				}
			})
		}),
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&listing.Status), "status", "open", choice.Join[task.Selection]())
	flags.StringVar((*string)(&listing.Kind), "kind", "", choice.Join[task.Kind]())
	flags.StringVar(&listing.ParentID, "parent", "", "only this goal's")
	flags.IntVar(listing.Limit, "limit", listed, "how many")
	return cmd
}

func (a *app) sayHiddenTasks(ctx context.Context) {
	if p, err := a.engine.Project(ctx, a.caller, engine.Reads); err == nil {
		counts, _ := p.Tasks.Count(p.Caller) // a remark is not worth a failure
		a.sayHidden(counts.Private, "task")
	}
}

func (a *app) printItems(items []task.Item) {
	a.table(a.stdout, rowsOf(items, describeItem), stateIn(1))
}

func describeItem(item task.Item) []string {
	priority := item.Priority
	item.Priority = task.Medium // it has a column of its own
	return []string{item.ShortID, words.Of(item.Status), string(priority), item.Title, strings.Join(item.Labels(), ", ")}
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

func (a *app) taskShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "show ID",
		Short: "Show a task with its commits and history, or a goal with its tasks",
		Args:  takes(1, 1),
		RunE: a.action(func(ctx context.Context, args []string) error {
			out, err := a.engine.ShowTask(ctx, a.caller, args[0])
			if err != nil {
				return err
			}
			var parts engine.ListedItems
			if !a.json && out.Item.Progress.Total > 0 {
				if parts, err = a.engine.ListTasks(ctx, a.caller, task.Listing{Status: "all", ParentID: out.Item.ID, Limit: new(listed)}); err != nil {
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
	var rows [][]string
	for _, row := range [][]string{
		{"id", item.ID}, {"status", words.Of(item.Status)}, {"priority", string(item.Priority)}, {"claimed by", item.ClaimedBy},
		{"started by", item.StartedBy}, {"depends on", strings.Join(item.DependsOn, ", ")}, {"progress", progress},
		{"tags", strings.Join(item.Tags, ", ")}, {"description", item.Description}, {"note", item.Note},
		{"summary", item.Summary}, {"evidence", strings.Join(item.Evidence, ", ")},
	} {
		if row[1] != "" {
			rows = append(rows, row)
		}
	}
	a.table(a.stdout, rows, labelled)
	if parts.Count > 0 {
		a.printHeading(partOf("Tasks", parts.Count, parts.Count+parts.More))
		a.printItems(parts.Items)
	}

	a.printSection("Commits", rowsOf(item.Commits, describeCommit))

	rows = nil
	for _, e := range shown.Events {
		what, text := words.TaskEvent(e.Type, e.Fields)
		rows = append(rows, []string{e.At.Local().Format(minuteLayout), e.Author, what, text})
	}
	a.printSection("History", rows)
}
