package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine/choice"
	"mesh/engine/code"
	"mesh/engine/ops/codemap"
)

func (a *app) codeImpactCommand() *cobra.Command {
	request := codemap.ImpactRequest{Depth: new(int)}
	cmd := &cobra.Command{
		Use:     "impact [SYMBOL]",
		Short:   "Show what depends on a symbol; without one, what the uncommitted changes may break",
		Example: "  mesh code impact Store.Open --depth 3\n  mesh code impact\n  mesh code impact --base main",
		RunE: a.codeAction(func(ctx context.Context, args []string) error {
			request.Symbol = strings.Join(args, " ")
			out, err := askWithinBudget(ctx, a, a.engine.Code.Impact, request)
			if err != nil {
				return err
			}
			return a.print(out, func() {
				a.printImpact(out.Impacted, request.Direction)
				a.warn(out.Warnings)
				a.printMemories("Memories to check", out.ToCheck)
				a.printCut(out.Notice)
			})
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&request.File, "file", "", "only in this file or folder")
	flags.StringVar(&request.Base, "base", "", "without a symbol, take all changes since this branch, tag or commit")
	flags.StringVar((*string)(&request.Direction), "direction", "", "one of "+choice.Join[code.Direction]())
	flags.IntVar(request.Depth, "depth", 2, "how many hops")
	addBudgetFlag(cmd, &request.MaxTokens)
	return cmd
}

func (a *app) printImpact(out code.Impacted, direction code.Direction) {
	if out.Ambiguous {
		a.printAmbiguity(out.Ambiguity)
		return
	}
	if out.Diff != nil {
		a.printChanges(out.Diff)
		a.printEffects(out.Effects)
		a.printSection("Usually changes too, and has not", rowsOf(out.ChangedWith, rippleRow))
		return
	}
	a.table(a.stdout, [][]string{{fmt.Sprintf("%s %s", out.Of.Kind, out.Of.Name), out.Of.At}}, withHeader(nil))
	if out.Effects != nil {
		if verdict := words.Users(out.Effects); verdict != "" && direction != code.Downstream {
			a.printf("\n%s\n", verdict)
		}
		a.printEffects(out.Effects)
	}
	a.printSection("Changes with it", rowsOf(out.ChangedWith, rippleRow))
}

func (a *app) printEffects(e *code.Effects) {
	a.printMentions("Dependents in "+words.Count(e.Files, "file")+", by distance", e.Dependents)
	a.printMentions("May use it, the likeliest first", withoutListed(e.Unresolved, e.Dependents))
	printPartialList(a, "Named in text or strings", e.MentionedIn, mentionedRow)
	a.printSection(countedHeading("Routes", len(e.Routes), len(e.Routes)+e.MoreRoutes), rowsOf(e.Routes, oneCell))
	heading := "Tests to run"
	if e.MoreTests > 0 {
		heading += fmt.Sprintf(" (the nearest %d of %d)", len(e.Tests), len(e.Tests)+e.MoreTests)
	}
	a.printSection(heading, rowsOf(e.Tests, oneCell))
	a.printMentions("Depends on", e.Dependencies)
}

// withoutListed leaves out the unresolved uses that the dependents show as ambiguous.
func withoutListed(unresolved, dependents code.Some) code.Some {
	rest := slices.DeleteFunc(slices.Clone(unresolved.First), func(m code.Mention) bool {
		return slices.ContainsFunc(dependents.First, func(d code.Mention) bool { return locationOf(d) == locationOf(m) })
	})
	return code.Some{First: rest, Total: unresolved.Total - len(unresolved.First) + len(rest)}
}

func mentionedRow(m code.Mentioned) []string { return []string{m.Name, words.Place(m.At, m.Lines)} }

func (a *app) printChanges(diff *code.Diffed) {
	a.warn(diff.Notes)
	if diff.Files == 0 {
		a.printf("Nothing has changed. For a branch's commits, give --base.\n")
		return
	}
	a.printf("%s changed\n", words.Count(diff.Files, "file"))
	a.printSignatureChanges(diff.Signatures)
	printPartialList(a, "Likely to break", diff.AtRisk, riskRow)
	printPartialList(a, "Moved", diff.Moved, movedRow)
	printPartialList(a, "Edited", diff.Edited, nameRow)
	printPartialList(a, "Added", diff.Added, nameRow)
	printPartialList(a, "Removed, not public", diff.Removed, nameRow)
	printPartialList(a, "Other files", diff.OtherFiles, oneCell)
}

func (a *app) printSignatureChanges(changes code.Few[code.Change]) {
	var lines []string
	for _, c := range changes.First {
		if c.Removed {
			lines = append(lines, fmt.Sprintf("removed %s, at %s", c.Name, c.At), "- "+c.Before)
		} else {
			lines = append(lines, fmt.Sprintf("changed %s, at %s", c.Name, c.At), "- "+c.Before, "+ "+c.After)
		}
	}
	a.printSection(countedHeading("Public signatures", len(changes.First), changes.Total), rowsOf(lines, oneCell))
}

func riskRow(risk code.Risk) []string {
	why := fmt.Sprintf("uses %s (%s)", risk.Via, risk.Because)
	if risk.Edited {
		why += ", and was edited too"
	}
	return []string{risk.Name, locationOf(risk.Mention), why}
}

func movedRow(c code.Change) []string { return []string{c.Name, c.At, "from " + c.From} }

func nameRow(m code.Mention) []string { return []string{m.Name, m.At} }

func printPartialList[T any](a *app, heading string, list code.Few[T], cells func(T) []string) {
	a.printSection(countedHeading(heading, len(list.First), list.Total), rowsOf(list.First, cells))
}
