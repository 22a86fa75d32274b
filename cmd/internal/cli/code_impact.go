package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mesh/engine"
	"mesh/engine/choice"
	"mesh/engine/code"
)

func (a *app) codeImpactCommand() *cobra.Command {
	request := engine.ImpactRequest{Depth: new(int)}
	cmd := &cobra.Command{
		Use:     "impact [SYMBOL]",
		Short:   "Show what depends on a symbol; without one, what the uncommitted changes may break",
		Example: "  mesh code impact Store.Open --depth 3\n  mesh code impact",
		RunE: a.codeAction(func(ctx context.Context, args []string) error {
			request.Symbol = strings.Join(args, " ")
			out, err := a.engine.Impact(ctx, a.caller, request)
			if err != nil {
				return err
			}
			return a.print(out, func() { a.printImpacted(out.Impacted, request.Direction) })
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&request.File, "file", "", "only in this file or folder")
	flags.StringVar((*string)(&request.Direction), "direction", "", "one of "+choice.Join[code.Direction]())
	flags.IntVar(request.Depth, "depth", 2, "how many hops")
	return cmd
}

func (a *app) printImpacted(out code.Impacted, direction code.Direction) {
	if out.Ambiguous {
		a.printAmbiguity(out.Ambiguity)
		return
	}
	table(a.stdout, [][]string{{fmt.Sprintf("%s %s", out.Of.Kind, out.Of.Name), out.Of.At}})
	if out.Dependents.Total == 0 && direction != code.Downstream {
		a.printf("\nNothing outside the tests is known to depend on it.\n")
	}
	a.printEffects(out.Effects)
}

func (a *app) printEffects(e *code.Effects) {
	alone := func(text string) []string { return []string{text} }
	a.printMentions("Dependents in "+count(e.Files, "file"), e.Dependents)
	a.printSection("Routes", rowsOf(e.Routes, alone))
	heading := "Tests to run"
	if e.MoreTests > 0 {
		heading += fmt.Sprintf(" (the nearest %d of %d)", len(e.Tests), len(e.Tests)+e.MoreTests)
	}
	a.printSection(heading, rowsOf(e.Tests, alone))
	a.printMentions("Depends on", e.Dependencies)
}
