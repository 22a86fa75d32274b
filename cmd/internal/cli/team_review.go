package cli

import (
	"context"
	"errors"
	"math"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine/caller"
	"mesh/engine/choice"
	"mesh/engine/ops/sharing"
	"mesh/engine/project"
	"mesh/engine/task"
	"mesh/engine/team"
)

func (a *app) teamReviewCommand() *cobra.Command {
	request := sharing.WaitingRequest{Limit: new(math.MaxInt32)}
	cmd := &cobra.Command{
		Use:   "review",
		Short: "Show what waits to be shared; at a terminal, approve or decline each",
		Args:  noArgs,
		RunE:  a.action(func(ctx context.Context, _ []string) error { return a.teamReview(ctx, request) }),
	}
	cmd.Flags().BoolVar(&request.Declined, "declined", false, "show what you declined instead")
	return cmd
}

func (a *app) teamReview(ctx context.Context, request sharing.WaitingRequest) error {
	out, err := a.engine.Sharing.Waiting(ctx, a.caller, request)
	if err != nil {
		return err
	}
	if out.Hold == "" {
		return team.ErrNotJoined
	}
	if len(out.Entries) > 0 && !a.json && !a.caller.IsAgent() && isTerminal(a.stdin) {
		return a.askAboutWaiting(ctx, out.Entries)
	}
	return a.print(out, func() {
		for _, entry := range out.Entries {
			a.printWaiting(entry)
		}
		switch {
		case len(out.Entries) > 0:
			a.say("A person shares one with `mesh team approve ID`, or keeps it here with `mesh team decline ID`.")
		case request.Declined:
			a.printf("Nothing was declined.\n")
		default:
			a.printf("Nothing waits to be shared. This team holds %s.\n", out.Hold.Describe())
		}
	})
}

func (a *app) printWaiting(entry sharing.WaitingEntry) {
	a.printHeading(words.Waiting(entry))
	if entry.Task != nil {
		a.printTask(task.Shown{Item: *entry.Task}, task.Listed{})
		return
	}
	m := *entry.Memory
	a.printMemory("  ", m, withoutEmpty(append(m.Files, m.SecretRef)...)...)
}

func (a *app) askAboutWaiting(ctx context.Context, entries []sharing.WaitingEntry) error {
	for _, entry := range entries {
		a.printWaiting(entry)
		answer, err := a.askChoice("", "approve", "decline")
		if err != nil { // the person quit
			break
		}
		verdict := sharing.Verdict{IDs: []string{entry.ID}, Version: entry.Version}
		switch answer {
		case "approve":
			_, err = a.engine.Sharing.Approve(ctx, a.caller, verdict)
		case "decline":
			_, err = a.engine.Sharing.Decline(ctx, a.caller, verdict)
		}
		if err != nil {
			return err
		}
	}
	a.say("The next `mesh team sync` sends what you approved.")
	return nil //nolint:nilerr // quitting is no failure
}

type decideFunc func(context.Context, caller.Caller, sharing.Verdict) (project.StatusReply, error)

func (a *app) teamApproveCommand() *cobra.Command {
	approve := func() decideFunc { return a.engine.Sharing.Approve }
	return a.verdictCommand("approve", "Share memories or tasks that wait, at the next sync", approve,
		"Approved. The next `mesh team sync` sends it.")
}

func (a *app) teamDeclineCommand() *cobra.Command {
	decline := func() decideFunc { return a.engine.Sharing.Decline }
	return a.verdictCommand("decline", "Keep memories or tasks that wait on this machine, where they stay in use", decline,
		"Declined. It stays in use here, and `mesh team review --declined` lists it.")
}

// verdictCommand gets its operation late, since the engine opens only when a command runs.
func (a *app) verdictCommand(verb, short string, operation func() decideFunc, done string) *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:     verb + " [ID...]",
		Short:   short,
		Example: "  mesh team " + verb + " 3f9a61c2 task-3\n  mesh team " + verb + " --all",
		RunE: a.action(func(ctx context.Context, ids []string) (err error) {
			if all == (len(ids) > 0) {
				return errors.New("give the ids that `mesh team review` shows, or --all")
			}
			if all {
				ids, err = a.allWaiting(ctx)
				if err != nil {
					return err
				}
			}
			out, err := operation()(ctx, a.caller, sharing.Verdict{IDs: ids})
			if err != nil {
				return err
			}
			return a.print(out, func() { a.printf("%s\n", done) })
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "everything that waits")
	return cmd
}

func (a *app) allWaiting(ctx context.Context) (ids []string, err error) {
	out, err := a.engine.Sharing.Waiting(ctx, a.caller, sharing.WaitingRequest{Limit: new(math.MaxInt32)})
	if err != nil {
		return nil, err
	}
	if len(out.Entries) == 0 {
		return nil, errors.New("nothing waits to be shared")
	}
	for _, entry := range out.Entries {
		ids = append(ids, entry.ID)
	}
	return ids, nil
}

func (a *app) teamHoldCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "hold WHAT",
		Short:   "Set what waits for a person's yes, for the whole team: " + choice.Join[team.Hold](),
		Example: "  mesh team hold everything",
		Args:    exactArgs(1),
		RunE: a.action(func(ctx context.Context, args []string) error {
			out, err := a.engine.Sharing.SetHold(ctx, a.caller, team.Hold(args[0]))
			if err != nil {
				return err
			}
			a.say("That holds for each teammate from their next sync. What waits already goes on waiting.")
			return a.finishSync(ctx, out)
		}),
	}
}
