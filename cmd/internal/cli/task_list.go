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

const defaultTaskLimit = 50

func (a *app) taskListCommand() *cobra.Command {
	listing := task.Listing{Limit: new(int)}
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List tasks and goals",
		Args:  noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			out, err := a.engine.Tasks.List(ctx, a.caller, listing)
			if err != nil {
				return err
			}
			defer a.sayHiddenTasks(ctx)
			return a.print(out, func() {
				a.printTasks(out.Items)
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
	flags.IntVar(listing.Limit, "limit", defaultTaskLimit, "how many")
	return cmd
}

// sayHiddenTasks tells a person how many private tasks were left out. It is only a hint, so it ignores errors.
func (a *app) sayHiddenTasks(ctx context.Context) {
	p, err := a.engine.Projects.Open(ctx, a.caller, project.Reads)
	if err != nil {
		return
	}
	counts, err := p.Tasks.Count(p.Caller)
	if err != nil {
		return
	}
	a.sayHidden(counts.Private, "task")
}

func (a *app) printTasks(items []task.Item) {
	a.table(a.stdout, rowsOf(items, taskRow), colourStates(1))
}

func taskRow(item task.Item) []string {
	priority := item.Priority
	item.Priority = task.Medium // it has a column of its own
	return []string{item.ShortID, words.Of(item.Status), string(priority), item.Title, strings.Join(item.Labels(), ", ")}
}
