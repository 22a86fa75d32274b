package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"mesh/engine/choice"
	"mesh/engine/guard"
	"mesh/engine/memory"
)

func (a *app) conflictsCommand() *cobra.Command {
	var listing memory.ContradictionListing
	var keep memory.Keep
	var resolve, undo string
	cmd := &cobra.Command{
		Use:     "conflicts",
		Short:   "List memories that conflict, or settle a conflict",
		Example: "  mesh conflicts --resolve 3f9a --keep new\n  mesh conflicts --undo 3f9a",
		Args:    noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			if keep != "" && resolve == "" {
				return errors.New("--keep goes with --resolve ID")
			}
			id := cmp.Or(resolve, undo)
			if id == "" {
				return a.listConflicts(ctx, listing)
			}
			return a.resolveConflict(ctx, memory.Resolution{ContradictionID: id, Keep: keep, Undo: undo != ""})
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&resolve, "resolve", "", "settle the conflict with this id")
	flags.StringVar((*string)(&keep), "keep", "", choice.Join[memory.Keep]()+" (default both)")
	flags.StringVar(&undo, "undo", "", "reopen a settled conflict, and bring back the memory that lost")
	flags.BoolVar(&listing.Resolved, "resolved", false, "list the settled ones")
	cmd.MarkFlagsMutuallyExclusive("resolve", "undo", "resolved")
	return cmd
}

func (a *app) resolveConflict(ctx context.Context, resolution memory.Resolution) error {
	out, err := a.engine.Review.Resolve(ctx, a.caller, resolution)
	if err != nil {
		return err
	}
	return a.print(out, func() {
		a.printf("Conflict %s is %s in %s\n", resolution.ContradictionID, out.Status, out.Namespace)
	})
}

func (a *app) listConflicts(ctx context.Context, listing memory.ContradictionListing) error {
	out, err := a.engine.Review.Conflicts(ctx, a.caller, listing)
	if err != nil {
		return err
	}
	return a.print(out, func() {
		for _, conflict := range out.Contradictions {
			a.printConflict(conflict)
		}
		noun := "open conflict"
		if listing.Resolved {
			noun = "settled conflict"
		}
		a.sayListed(len(out.Contradictions), out.Count, noun, out.Namespace)
		if out.Count > 0 && !listing.Resolved {
			a.say("Settle them with `mesh review`, or `mesh conflicts --resolve ID --keep new|existing|both`.")
		}
	})
}

func (a *app) printConflict(conflict memory.Contradiction) {
	a.printf("%s %.8s", a.paint(strong, "Conflict"), conflict.ID)
	if conflict.Kept != "" {
		a.printf(" (kept %s)", conflict.Kept)
	}
	a.printf("\n  new       %.8s  %s\n  existing  %.8s  %s\n",
		conflict.NewMemoryID, guard.OneLine(conflict.NewContent), conflict.ExistingMemoryID, guard.OneLine(conflict.ExistingContent))
}
