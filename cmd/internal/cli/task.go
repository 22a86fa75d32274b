package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine/choice"
	"mesh/engine/guard"
	"mesh/engine/ops/tasks"
	"mesh/engine/task"
)

func (a *app) taskCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "task",
		Short: "Keep the ledger of tasks and goals",
		Example: `  mesh task add "Rate-limit the login endpoint"
  mesh task list --status ready
  mesh task start task-1
  mesh task edit task-1 --priority high
  mesh task block task-1 --note "Needs a Redis"
  mesh task release task-1 --note "The limiter works; its tests are missing"
  mesh task link task-1 e9320c5
  mesh task unlink task-1 e9320c5
  mesh task done task-1 --summary "Added a token bucket"
  mesh task show task-1
  mesh task reopen task-1 --note "It lets bursts through"
  mesh task cancel task-1 --note "The proxy does this"
  mesh task forget task-1 --yes`,
	}
	cmd.AddCommand(
		a.taskAddCommand(),
		a.taskListCommand(),
		a.taskShowCommand(),
		a.taskDoneCommand(),
		a.taskEditCommand(),
		a.taskForgetCommand(),
		a.taskCommitCommand("link", "Tie a commit to a task, in place of any guess", (*tasks.Ops).LinkCommit),
		a.taskCommitCommand("unlink", "Part a commit from a task, for good", (*tasks.Ops).UnlinkCommit),
		a.taskStatusCommand("start", task.InProgress, "Start and claim a task; commits made here now link to it"),
		a.taskStatusCommand("release", task.Todo, "Put a task back for someone else to take"),
		a.taskStatusCommand("block", task.Blocked, "Mark a task as blocked"),
		a.taskStatusCommand("cancel", task.Cancelled, "Drop a task"),
		a.taskStatusCommand("reopen", task.Reopened, "Reopen a finished or cancelled task"),
	)
	return cmd
}

func (a *app) printTaskChange(out tasks.ChangeReply) error {
	return a.print(out, func() {
		status := words.Of(out.Item.Status)
		status = a.paint(styleOfState(status), status)
		a.printf("%s (%s) in %s: %s\n", out.Item.ShortID, status, out.Namespace, guard.OneLine(out.Item.Title))
		a.warn(out.Warnings)
	})
}

func (a *app) taskAddCommand() *cobra.Command {
	var draft task.Draft
	cmd := &cobra.Command{
		Use:        "add TITLE",
		Short:      "Add a task or goal",
		SuggestFor: []string{"create", "new"},
		Example:    `  mesh task add "Configure JWT RS256" --parent goal-1 --priority high`,
		Args:       atLeastOneArg,
		RunE: a.action(func(ctx context.Context, args []string) error {
			draft.Title = strings.Join(args, " ")
			out, err := a.engine.Tasks.Create(ctx, a.caller, draft)
			if err != nil {
				return err
			}
			return a.printTaskChange(out)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&draft.Kind), "kind", "task", choice.Join[task.Kind]())
	flags.StringVar(&draft.ParentID, "parent", "", "the goal that it belongs to")
	flags.StringVar((*string)(&draft.Priority), "priority", "medium", choice.Join[task.Priority]())
	flags.StringVar(&draft.Description, "desc", "", "a longer description")
	flags.StringSliceVar(&draft.Tags, "tags", nil, "tags, separated by commas")
	flags.StringSliceVar(&draft.DependsOn, "after", nil, "the tasks that must be finished first")
	flags.BoolVar(&draft.LocalOnly, "private", false, "hide it from agents")
	return cmd
}

func (a *app) taskStatusCommand(verb string, status task.Status, short string) *cobra.Command {
	edit := task.Edit{Status: status}
	cmd := &cobra.Command{
		Use:   verb + " ID",
		Short: short,
		Args:  exactArgs(1),
		RunE: a.action(func(ctx context.Context, args []string) error {
			edit.ItemID = args[0]
			out, err := a.engine.Tasks.Update(ctx, a.caller, edit)
			if err != nil {
				return err
			}
			return a.printTaskChange(out)
		}),
	}
	cmd.Flags().StringVar(&edit.Note, "note", "", "why, or what the next one should know")
	if status == task.InProgress {
		cmd.Flags().BoolVar(&edit.Takeover, "takeover", false, "even if another session has claimed it")
	}
	return cmd
}

func (a *app) taskEditCommand() *cobra.Command {
	var edit task.Edit
	var description, parent string
	var private, public bool
	cmd := &cobra.Command{
		Use:   "edit ID",
		Short: "Change a task's title, description, priority, goal, tags, dependencies or privacy, or add a note",
		Args:  exactArgs(1),
	}
	cmd.RunE = a.action(func(ctx context.Context, args []string) error {
		edit.ItemID = args[0]
		edit.Description = ifGiven(cmd, "desc", description)
		edit.Parent = ifGiven(cmd, "parent", parent)
		edit.Private = flagPair(cmd, "private", private, "public", public)
		out, err := a.engine.Tasks.Update(ctx, a.caller, edit)
		if err != nil {
			return err
		}
		return a.printTaskChange(out)
	})
	flags := cmd.Flags()
	flags.StringVar(&edit.Title, "title", "", "the new title")
	flags.StringVar(&description, "desc", "", "the new description")
	flags.StringVar((*string)(&edit.Priority), "priority", "", choice.Join[task.Priority]())
	flags.StringVar(&edit.Note, "note", "", "a note on progress")
	flags.StringVar(&parent, "parent", "", `the goal that it belongs to; "" for none`)
	flags.StringSliceVar(&edit.Tags, "tags", nil, `replace the tags; "" for none`)
	flags.StringSliceVar(&edit.DependsOn, "after", nil, `replace the tasks that must be finished first; "" for none`)
	flags.BoolVar(&private, "private", false, "hide it, and the tasks under it, from agents")
	flags.BoolVar(&public, "public", false, "show it to agents")
	cmd.MarkFlagsMutuallyExclusive("private", "public")
	return cmd
}

func (a *app) taskDoneCommand() *cobra.Command {
	var done task.Completion
	cmd := &cobra.Command{
		Use:        "done ID --summary TEXT",
		Short:      "Finish a task",
		SuggestFor: []string{"finish", "complete", "close"},
		Example:    `  mesh task done task-1 --summary "Added RS256 signing" --evidence src/auth.py`,
		Args:       exactArgs(1),
		RunE: a.action(func(ctx context.Context, args []string) error {
			done.ItemID = args[0]
			if done.Summary == "" {
				return errors.New(`the summary is empty: say what was done, with --summary "TEXT"`)
			}
			out, err := a.engine.Tasks.Complete(ctx, a.caller, done)
			if err != nil {
				return err
			}
			return a.printTaskChange(out)
		}),
	}
	cmd.Flags().StringVar(&done.Summary, "summary", "", "what was done; it goes in the changelog")
	cmd.Flags().Var((*commaList)(&done.Evidence), "evidence", "files, tests or links, separated by commas")
	return cmd
}
