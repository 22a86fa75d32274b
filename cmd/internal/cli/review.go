package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mesh/engine/memory"
	"mesh/engine/ops/tasks"
	"mesh/engine/task"
)

func (a *app) reviewCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "review",
		Short: "Settle conflicts and the quarantine, one at a time",
		Args:  noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			if a.caller.IsAgent() || !isTerminal(a.stdin) {
				return errors.New("review is for a person at a terminal: in a script, use `mesh conflicts` and `mesh approve`")
			}
			err := a.review(ctx)
			if errors.Is(err, errQuit) {
				return nil
			}
			return err
		}),
	}
}

func (a *app) review(ctx context.Context) error {
	if err := a.reviewConflicts(ctx); err != nil {
		return err
	}
	if err := a.reviewQuarantine(ctx); err != nil {
		return err
	}
	a.say("Nothing more to review.")
	a.sayHiddenMemories(ctx)
	return nil
}

var errQuit = errors.New("the user quit")

// askChoice asks until the answer is a whole choice or its initial, so that "abort" does not approve.
// It adds two choices: "skip" returns "", and "quit" returns errQuit.
func (a *app) askChoice(lead string, choices ...string) (string, error) {
	choices = append(choices, "skip", "quit")
	labels := make([]string, len(choices))
	for i, choice := range choices {
		labels[i] = "[" + choice[:1] + "]" + choice[1:]
	}
	for {
		answer, err := a.ask(lead + strings.Join(labels, ", ") + "?")
		if err != nil {
			return "", errQuit
		}
		switch answer {
		case "quit", "q":
			return "", errQuit
		case "skip", "s", "":
			return "", nil
		}
		for _, choice := range choices {
			if answer == choice || answer == choice[:1] {
				return choice, nil
			}
		}
	}
}

// reviewConflicts lists the conflicts afresh each time, since settling one can end others.
func (a *app) reviewConflicts(ctx context.Context) error {
	seen := map[string]bool{}
	for {
		open, err := a.engine.Review.Conflicts(ctx, a.caller, memory.ContradictionListing{})
		if err != nil {
			return err
		}
		next := slices.IndexFunc(open.Contradictions, func(c memory.Contradiction) bool { return !seen[c.ID] })
		if next < 0 {
			return nil
		}
		conflict := open.Contradictions[next]
		seen[conflict.ID] = true
		if err := a.reviewConflict(ctx, conflict); err != nil {
			return err
		}
	}
}

func (a *app) reviewConflict(ctx context.Context, conflict memory.Contradiction) error {
	a.printf("\n")
	a.printConflict(conflict)
	keep, err := a.askChoice("Keep ", "new", "existing", "both")
	if err != nil {
		return err
	}
	if keep == "" {
		return nil
	}
	_, err = a.engine.Review.Resolve(ctx, a.caller, memory.Resolution{ContradictionID: conflict.ID, Keep: memory.Keep(keep)})
	return err
}

func (a *app) reviewQuarantine(ctx context.Context) error {
	waiting, err := a.listQuarantined(ctx)
	if err != nil {
		return err
	}
	for _, m := range waiting.Memories {
		if err := a.reviewMemory(ctx, m); err != nil {
			return err
		}
	}
	for _, item := range waiting.Items {
		if err := a.reviewTask(ctx, item); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) reviewMemory(ctx context.Context, m memory.Memory) error {
	a.printHeading("In quarantine")
	a.printMemory("  ", m, withoutEmpty(append(m.Files, m.SecretRef)...)...)
	answer, err := a.askChoice("", "approve", "forget")
	if err != nil {
		return err
	}
	switch answer {
	case "approve":
		_, err = a.engine.Review.Approve(ctx, a.caller, memory.Ref{MemoryID: m.ID})
	case "forget":
		_, err = a.engine.Memories.Forget(ctx, a.caller, memory.Ref{MemoryID: m.ID})
	}
	return err
}

func (a *app) reviewTask(ctx context.Context, item task.Item) error {
	// Approving a task approves its history too, so show that as well.
	shown, err := a.engine.Tasks.Show(ctx, a.caller, tasks.Ref{ItemID: item.ID})
	if err != nil {
		return err
	}
	a.printf("\nIn quarantine: ")
	a.printTask(shown.Shown, task.Listed{})
	choices := []string{"approve"}
	if !item.Status.Closed() {
		choices = append(choices, "cancel")
	}
	answer, err := a.askChoice("", choices...)
	if err != nil {
		return err
	}
	switch answer {
	case "approve":
		_, err = a.engine.Review.Approve(ctx, a.caller, memory.Ref{MemoryID: item.ID})
	case "cancel":
		_, err = a.engine.Tasks.Update(ctx, a.caller, task.Edit{ItemID: item.ID, Status: task.Cancelled})
	}
	return err
}
