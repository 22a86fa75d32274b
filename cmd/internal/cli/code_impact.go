package cli

import (
	"context"
	"fmt"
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
			out, err := a.engine.Code.Impact(ctx, a.caller, request)
			if err != nil {
				return err
			}
			return a.print(out, func() { a.printImpacted(out.Impacted, request.Direction) })
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&request.File, "file", "", "only in this file or folder")
	flags.StringVar(&request.Base, "base", "", "without a symbol, take all changes since this branch, tag or commit")
	flags.StringVar((*string)(&request.Direction), "direction", "", "one of "+choice.Join[code.Direction]())
	flags.IntVar(request.Depth, "depth", 2, "how many hops")
	return cmd
}

func (a *app) printImpacted(out code.Impacted, direction code.Direction) {
	if out.Ambiguous {
		a.printAmbiguity(out.Ambiguity)
		return
	}
	if out.Diff != nil {
		a.printDiffed(out.Diff)
		a.printEffects(out.Effects)
		return
	}
	a.table(a.stdout, [][]string{{fmt.Sprintf("%s %s", out.Of.Kind, out.Of.Name), out.Of.At}}, headed(nil))
	if out.Dependents.Total == 0 && direction != code.Downstream {
		a.printf("\nNothing outside the tests is known to depend on it.\n")
	}
	a.printEffects(out.Effects)
}

func (a *app) printEffects(e *code.Effects) {
	a.printMentions("Dependents in "+words.Count(e.Files, "file")+", by distance", e.Dependents)
	a.printSection("Routes", rowsOf(e.Routes, alone))
	heading := "Tests to run"
	if e.MoreTests > 0 {
		heading += fmt.Sprintf(" (the nearest %d of %d)", len(e.Tests), len(e.Tests)+e.MoreTests)
	}
	a.printSection(heading, rowsOf(e.Tests, alone))
	a.printMentions("Depends on", e.Dependencies)
}

func (a *app) printDiffed(d *code.Diffed) {
	if a.warn(d.Notes); d.Files == 0 {
		a.printf("Nothing has changed. For a branch's commits, give --base.\n")
		return
	}
	a.printf("%s changed\n", words.Count(d.Files, "file"))
	var rows [][]string
	for _, c := range d.Signatures.First {
		if c.Removed {
			rows = append(rows, []string{fmt.Sprintf("removed %s, at %s", c.Name, c.At)}, []string{"- " + c.Before})
		} else {
			rows = append(rows, []string{fmt.Sprintf("changed %s, at %s", c.Name, c.At)}, []string{"- " + c.Before}, []string{"+ " + c.After})
		}
	}
	a.printSection(partOf("Public signatures", len(d.Signatures.First), d.Signatures.Total), rows)
	printFew(a, "Likely to break", d.AtRisk, func(r code.Risk) []string {
		why := fmt.Sprintf("uses %s (%s)", r.Via, r.Because)
		if r.Edited {
			why += ", and was edited too"
		}
		return []string{r.Name, placeOf(r.Mention), why}
	})
	printFew(a, "Moved", d.Moved, func(c code.Change) []string { return []string{c.Name, c.At, "from " + c.From} })
	named := func(m code.Mention) []string { return []string{m.Name, m.At} }
	printFew(a, "Edited", d.Edited, named)
	printFew(a, "Added", d.Added, named)
	printFew(a, "Removed, not public", d.Removed, named)
	printFew(a, "Other files", d.OtherFiles, alone)
}

func printFew[T any](a *app, heading string, list code.Few[T], cells func(T) []string) {
	a.printSection(partOf(heading, len(list.First), list.Total), rowsOf(list.First, cells))
}
