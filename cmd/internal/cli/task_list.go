package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine/choice"
	"mesh/engine/project"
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
			out, err := a.engine.Tasks.List(ctx, a.caller, listing)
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
	if p, err := a.engine.Projects.Open(ctx, a.caller, project.Reads); err == nil {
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
