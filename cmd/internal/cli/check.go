package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine/ops/reports"
)

func (a *app) checkCommand() *cobra.Command {
	var base string
	cmd := &cobra.Command{
		Use:   "check",
		Short: "List the memories and the statements in rules files that the code puts in doubt",
		Long: "List the memories, and the statements in AGENTS.md and the other rules files, that the code puts in doubt.\n" +
			"It exits with 1 if any is stale, or if an import breaks a rule in .mesh.toml.\n" +
			"It needs no `mesh init`, and changes nothing in the repository.",
		Example: "  mesh check\n  mesh check --base origin/main --json",
		Args:    noArgs,
	}
	cmd.RunE = a.action(func(ctx context.Context, _ []string) error {
		if cmd.Flags().Changed("base") && base == "" {
			return errors.New("--base is empty: give a branch, a tag or a hash")
		}
		out, err := a.engine.Reports.Check(ctx, a.caller, base)
		if err != nil {
			return err
		}
		if err := a.print(out, func() { a.printCheck(out) }); err != nil {
			return err
		}
		if out.Stale > 0 || out.Broken > 0 {
			return errReported
		}
		return nil
	})
	cmd.Flags().StringVar(&base, "base", "", "also list what rests on the changes since this branch, tag or commit")
	return cmd
}

// printCheck prints each statement once, with all that was found about it.
func (a *app) printCheck(out reports.CheckReply) {
	var previous string
	for _, f := range out.Findings {
		place := fmt.Sprintf("%s:%d:", f.File, f.Line)
		if f.MemoryID != "" {
			place = fmt.Sprintf("memory %.8s:", f.MemoryID)
		}
		if place != previous {
			a.printf("%s %s\n", a.paint(strong, place), f.Statement)
		}
		previous = place

		verdict := a.paint(caution, "needs a check:")
		if f.Verdict != reports.NeedsCheck {
			verdict = a.paint(bad, string(f.Verdict)+":")
		}
		a.printf("  %s %s\n", verdict, f.Reason)
		for _, line := range f.Lines {
			a.printf("    %s\n", a.paint(faint, line))
		}
	}

	a.warn(out.Unchecked)
	checked := words.Count(len(out.RulesFiles), "rules file")
	if out.HasMemories {
		checked += " and the memories"
	}
	a.say("Checked %s: %d stale, %d in doubt.", checked, out.Stale, out.NeedsCheck)
	if out.ImportRules > 0 {
		a.say("Checked %s: %s.", words.Count(out.ImportRules, "import rule"), words.Count(out.Broken, "denied import"))
	}
	if slices.ContainsFunc(out.Findings, func(f reports.Finding) bool { return f.MemoryID != "" }) {
		a.say("Correct a memory with `mesh update ID TEXT`, or confirm it with `mesh update ID`.")
	}
}
