package cli

import (
	"context"

	"github.com/spf13/cobra"

	"mesh/engine/memory"
)

func (a *app) moveCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "move ID NAMESPACE",
		Short:   "Take a memory and its history to another namespace",
		Example: "  mesh move 3f9a shared",
		Args:    exactArgs(2),
		RunE: a.action(func(ctx context.Context, args []string) error {
			out, err := a.engine.Memories.Move(ctx, a.caller, memory.Ref{MemoryID: args[0]}, args[1])
			if err != nil {
				return err
			}
			return a.print(out, func() {
				a.printf("Moved %s to %s\n", out.Memory.ID, out.Namespace)
				a.warn(out.Warnings)
			})
		}),
	}
}
