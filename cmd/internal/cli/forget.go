package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"mesh/engine/memory"
	"mesh/engine/ops/memories"
	"mesh/engine/project"
)

func (a *app) forgetCommand() *cobra.Command {
	var tag string
	cmd := &cobra.Command{
		Use:        "forget ID | --tag TAG",
		Short:      "Erase a memory and its history for good",
		SuggestFor: []string{"delete", "remove"},
		Example:    "  mesh forget 3f9a61c2\n  mesh forget --tag scratch",
		Args:       atMostOneArg,
		RunE: a.action(func(ctx context.Context, args []string) error {
			hasTag := tag != ""
			hasID := len(args) > 0
			if hasTag == hasID {
				return errors.New("give either a memory's id or --tag")
			}
			if hasTag {
				return a.forgetTagged(ctx, tag)
			}
			return a.forgetMemory(ctx, args[0])
		}),
	}
	cmd.Flags().StringVar(&tag, "tag", "", "erase every memory with this tag, after asking")
	cmd.Flags().BoolVarP(&a.yes, "yes", "y", false, "do not ask")
	return cmd
}

func (a *app) forgetMemory(ctx context.Context, id string) error {
	out, err := a.engine.Memories.Forget(ctx, a.caller, memory.Ref{MemoryID: id})
	if err != nil {
		return err
	}
	if out.Status == "deleted" {
		return a.printForgotten(out, id)
	}
	if a.json {
		_ = a.printJSON(out) // the error below matters more
	}
	return fmt.Errorf("%w %.40q in %s; `mesh inspect` lists the ids", memory.ErrNotFound, id, out.Namespace)
}

func (a *app) forgetTagged(ctx context.Context, tag string) error {
	p, err := a.engine.Projects.Open(ctx, a.caller, project.Reads)
	if err != nil {
		return err
	}
	defer a.sayHiddenMemories(ctx)
	tagged, err := p.Memories.Tagged(p.Caller, tag)
	if err != nil {
		return err
	}
	if len(tagged) == 0 {
		return fmt.Errorf("no memory in %s has the tag %.40q", p.Name(), tag)
	}
	if err := a.mustConfirmRisky(fmt.Sprintf("Erase %s for good?", english.Plural(len(tagged), "memory", ""))); err != nil {
		return err
	}
	out, err := a.engine.Memories.ForgetTagged(ctx, a.caller, tag)
	if err != nil {
		return err
	}
	return a.printForgotten(out, english.Plural(out.Count, "memory", ""))
}

func (a *app) printForgotten(out memories.ForgetReply, what string) error {
	return a.print(out, func() {
		a.printf("Forgot %s in %s\n", what, out.Namespace)
		a.warn(out.Warnings)
	})
}
