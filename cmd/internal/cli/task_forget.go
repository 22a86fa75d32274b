package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"mesh/engine/guard"
	"mesh/engine/project"
)

func (a *app) taskForgetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:        "forget ID",
		Short:      "Erase a task or goal and its history for good",
		SuggestFor: []string{"delete", "remove"},
		Example:    "  mesh task forget task-3",
		Args:       exactArgs(1),
		RunE: a.action(func(ctx context.Context, args []string) error {
			return a.forgetTask(ctx, args[0])
		}),
	}
	cmd.Flags().BoolVarP(&a.yes, "yes", "y", false, "do not ask")
	return cmd
}

func (a *app) forgetTask(ctx context.Context, name string) error {
	p, err := a.engine.Projects.Open(ctx, a.caller, project.Reads)
	if err != nil {
		return err
	}
	item, err := p.Tasks.ToForget(p.Caller, name)
	if err != nil {
		return err
	}
	question := fmt.Sprintf("Erase %s %q for good?", item.ShortID, guard.OneLine(item.Title))
	if err := a.mustConfirmRisky(question); err != nil {
		return err
	}
	out, err := a.engine.Tasks.Forget(ctx, a.caller, item.ID)
	if err != nil {
		return err
	}
	return a.print(out, func() {
		a.printf("Forgot %s in %s\n", out.ShortID, out.Namespace)
		a.warn(out.Warnings)
	})
}
