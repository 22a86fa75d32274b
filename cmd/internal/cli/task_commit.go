package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine/caller"
	"mesh/engine/ops/tasks"
	"mesh/engine/task"
)

// commitLinker is the operation that links a commit to a task, or the one that unlinks it.
type commitLinker func(ops *tasks.Ops, ctx context.Context, c caller.Caller, taskID, commit string) (tasks.ChangeReply, error)

func (a *app) taskCommitCommand(verb, short string, change commitLinker) *cobra.Command {
	return &cobra.Command{
		Use:   verb + " ID [COMMIT]",
		Short: short + "; COMMIT is HEAD by default",
		Args:  rangeArgs(1, 2),
		RunE: a.action(func(ctx context.Context, args []string) error {
			commit := "HEAD"
			if len(args) > 1 {
				commit = args[1]
			}
			out, err := change(a.engine.Tasks, ctx, a.caller, args[0], commit)
			if err != nil {
				return err
			}
			if err := a.printTaskChange(out); err != nil {
				return err
			}
			if !a.json {
				a.printSection("Commits", rowsOf(out.Item.Commits, commitRow))
			}
			return nil
		}),
	}
}

func commitRow(commit task.Commit) []string {
	const maxFiles = 3
	files := strings.Join(commit.Files[:min(len(commit.Files), maxFiles)], ", ")
	if more := len(commit.Files) + commit.MoreFiles - maxFiles; more > 0 {
		files += fmt.Sprintf(" and %d more", more)
	}
	remarks := withoutEmpty(words.Linked(commit.LinkedBy), commit.Agent, commit.State())
	return []string{commit.Short(), commit.Subject, files, strings.Join(remarks, ", ")}
}
