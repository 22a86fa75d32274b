package cli

import (
	"context"
	"errors"
	"io"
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
		Args:  takes(0, 0),
		RunE: a.action(func(ctx context.Context, _ []string) error {
			if a.caller.IsAgent() || !isTerminal(a.stdin) {
				return errors.New("review is for a person at a terminal: in a script, use `mesh conflicts` and `mesh approve`")
			}
			err := a.reviewConflicts(ctx)
			if err == nil {
				err = a.reviewQuarantine(ctx)
			}
			if err == nil {
				a.say("Nothing more to review.")
				a.sayHiddenMemories(ctx)
			}
			if errors.Is(err, io.EOF) {
				return nil
			}
			return err
		}),
	}
}

// decide asks until it gets one of the words or its initial: "abort" does not approve. Skipping gives "", and quitting io.EOF.
func (a *app) decide(lead string, words ...string) (string, error) {
	words = append(words, "skip", "quit")
	offers := make([]string, len(words))
	for i, word := range words {
		offers[i] = "[" + word[:1] + "]" + word[1:]
	}
	for {
		answer, err := a.ask(lead + strings.Join(offers, ", ") + "?")
		if at := slices.IndexFunc(words, func(word string) bool { return answer == word[:1] }); at >= 0 {
			answer = words[at]
		}
		switch {
		case err != nil || answer == "quit":
			return "", io.EOF
		case answer == "skip" || answer == "":
			return "", nil
		case slices.Contains(words, answer):
			return answer, nil
		}
	}
}

// reviewConflicts lists them afresh each time, since settling one can end others.
func (a *app) reviewConflicts(ctx context.Context) error {
	seen := map[string]bool{}
	for {
		open, err := a.engine.Review.Conflicts(ctx, a.caller, memory.ContradictionListing{})
		conflicts := slices.DeleteFunc(open.Contradictions, func(c memory.Contradiction) bool { return seen[c.ID] })
		if err != nil || len(conflicts) == 0 {
			return err
		}
		conflict := conflicts[0]
		seen[conflict.ID] = true
		a.printf("\n")
		a.printConflict(conflict)
		keep, err := a.decide("Keep ", "new", "existing", "both")
		if keep != "" {
			_, err = a.engine.Review.Resolve(ctx, a.caller, memory.Resolution{ContradictionID: conflict.ID, Keep: memory.Keep(keep)})
		}
		if err != nil {
			return err
		}
	}
}

func (a *app) reviewQuarantine(ctx context.Context) error {
	waiting, err := a.quarantine(ctx)
	for i := 0; i < len(waiting.Memories) && err == nil; i++ {
		err = a.reviewMemory(ctx, waiting.Memories[i])
	}
	for i := 0; i < len(waiting.Items) && err == nil; i++ {
		err = a.reviewItem(ctx, waiting.Items[i])
	}
	return err
}

func (a *app) reviewMemory(ctx context.Context, m memory.Memory) error {
	a.printHeading("In quarantine")
	a.printMemory("  ", m, slices.DeleteFunc(append(m.Files, m.SecretRef), func(text string) bool { return text == "" })...)
	answer, err := a.decide("", "approve", "forget")
	switch answer {
	case "approve":
		_, err = a.engine.Review.Approve(ctx, a.caller, memory.Ref{MemoryID: m.ID})
	case "forget":
		_, err = a.engine.Memories.Forget(ctx, a.caller, memory.Ref{MemoryID: m.ID})
	}
	return err
}

func (a *app) reviewItem(ctx context.Context, item task.Item) error {
	shown, err := a.engine.Tasks.Show(ctx, a.caller, tasks.Ref{ItemID: item.ID}) // its history comes out of quarantine with it
	if err != nil {
		return err
	}
	a.printf("\nIn quarantine: ")
	a.printShown(shown.Shown, task.Listed{})
	choices := []string{"approve"}
	if !item.Status.Closed() {
		choices = append(choices, "cancel")
	}
	answer, err := a.decide("", choices...)
	switch answer {
	case "approve":
		_, err = a.engine.Review.Approve(ctx, a.caller, memory.Ref{MemoryID: item.ID})
	case "cancel":
		_, err = a.engine.Tasks.Update(ctx, a.caller, task.Edit{ItemID: item.ID, Status: task.Cancelled})
	}
	return err
}
