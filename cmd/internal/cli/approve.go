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
		Args:    atMostOneArg,
		RunE: a.action(func(ctx context.Context, args []string) error {
			hasID := len(args) > 0
			if all == hasID {
				return errors.New("give either an id or --all; `mesh inspect --quarantined` lists what waits")
			}
			if hasID {
				return a.approve(ctx, args)
			}
			ids, err := a.quarantinedIDs(ctx)
			if err != nil {
				return err
			}
			return a.approve(ctx, ids)
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "everything that waits")
	return cmd
}

func (a *app) approve(ctx context.Context, ids []string) error {
	out := approveReply{StatusReply: project.StatusReply{Status: "approved"}, IDs: []string{}}
	for _, id := range ids {
		status, err := a.engine.Review.Approve(ctx, a.caller, memory.Ref{MemoryID: id})
		if err != nil {
			return err
		}
		out.StatusReply = status.StatusReply
		out.IDs = append(out.IDs, id)
	}
	return a.print(out, func() {
		if len(ids) == 0 {
			a.say("Nothing waits for approval.")
		}
		for _, id := range ids {
			a.printf("Approved %s in %s\n", id, out.Namespace)
		}
	})
}

func (a *app) listQuarantined(ctx context.Context) (memories.InspectReply, error) {
	return a.engine.Memories.Inspect(ctx, a.caller, memory.Listing{QuarantinedOnly: true, Limit: new(memory.MaxListed)})
}

func (a *app) quarantinedIDs(ctx context.Context) ([]string, error) {
	waiting, err := a.listQuarantined(ctx)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, m := range waiting.Memories {
		ids = append(ids, m.ID)
	}
	for _, item := range waiting.Items {
		ids = append(ids, item.ShortID)
	}
	return ids, nil
}

// approveReply is what `mesh approve` let out of quarantine.
type approveReply struct {
	project.StatusReply
	IDs []string `json:"ids"`
}
