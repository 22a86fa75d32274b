package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"mesh/engine/memory"
	"mesh/engine/ops/memories"
	"mesh/engine/project"
)

func (a *app) approveCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:     "approve ID | --all",
		Short:   "Let a memory or task out of quarantine",
		Example: "  mesh approve 3f9a\n  mesh approve --all",
		Args:    takes(0, 1),
		RunE: a.action(func(ctx context.Context, ids []string) (err error) {
			if all == (len(ids) > 0) {
				return errors.New("give either an id or --all; `mesh inspect --quarantined` lists what waits")
			}
			if all {
				if ids, err = a.quarantinedIDs(ctx); err != nil {
					return err
				}
			}
			out := struct {
				project.StatusReply
				IDs []string `json:"ids"`
			}{project.StatusReply{Status: "approved"}, append([]string{}, ids...)}
			for _, id := range ids {
				if out.StatusReply, err = a.engine.Review.Approve(ctx, a.caller, memory.Ref{MemoryID: id}); err != nil {
					return err
				}
			}
			return a.print(out, func() {
				if len(ids) == 0 {
					a.say("Nothing waits for approval.")
				}
				for _, id := range ids {
					a.printf("Approved %s in %s\n", id, out.Namespace)
				}
			})
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "everything that waits")
	return cmd
}

func (a *app) quarantine(ctx context.Context) (memories.InspectReply, error) {
	return a.engine.Memories.Inspect(ctx, a.caller, memory.Listing{QuarantinedOnly: true, Limit: new(memory.MaxListed)})
}

func (a *app) quarantinedIDs(ctx context.Context) (ids []string, err error) {
	waiting, err := a.quarantine(ctx)
	for _, m := range waiting.Memories {
		ids = append(ids, m.ID)
	}
	for _, item := range waiting.Items {
		ids = append(ids, item.ShortID)
	}
	return ids, err
}
