package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine/memory"
)

func (a *app) historyCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "history ID",
		Short:   "Show what happened to a memory, and what it replaced",
		Example: "  mesh history 3f9a",
		Args:    exactArgs(1),
		RunE: a.action(func(ctx context.Context, args []string) error {
			out, err := a.engine.Memories.History(ctx, a.caller, memory.Ref{MemoryID: args[0]})
			if err != nil {
				return err
			}
			return a.print(out, func() { a.printHistory(out.History) })
		}),
	}
}

func (a *app) printHistory(h memory.History) {
	a.printMemory("", h.Memory)
	var rows [][]string
	for _, e := range h.Events {
		rows = append(rows, []string{e.At.Local().Format(minuteLayout), e.Author, e.Type, describeFields(e.Fields)})
	}
	a.printSection("History", rows)
	if len(h.Replaced) > 0 {
		a.printHeading("It replaced")
	}
	for _, old := range h.Replaced {
		a.printMemory("- ", old)
	}
	if h.Contradiction != "" {
		a.say("\n`mesh conflicts --undo %.8s` brings it back.", h.Contradiction)
	}
}

func describeFields(f memory.Fields) string {
	changes := words.MemoryChanges(f)
	if f.SupersededBy == memory.Nothing {
		changes = append(changes, "by nothing: retired")
	} else if f.SupersededBy != "" {
		changes = append(changes, fmt.Sprintf("by %.8s", f.SupersededBy))
	}
	if f.Content == "" || len(changes) == 0 {
		return f.Content + strings.Join(changes, "; ")
	}
	return f.Content + " (" + strings.Join(changes, "; ") + ")"
}
