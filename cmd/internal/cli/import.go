package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine/archive"
	"mesh/engine/ops/data"
)

func (a *app) importCommand() *cobra.Command {
	var options archive.Options
	var noVectors bool
	cmd := &cobra.Command{
		Use:     "import PATH",
		Short:   "Bring in memories and tasks from Mesh or another tool",
		Example: "  mesh import MEMORY.md --dry-run\n  mesh import ~/.mesh/mesh_shop.db",
		Long: `Bring in memories and tasks. PATH is recognised by its content:

  Mesh           an export in JSON, Markdown or CSV, encrypted or not
  Python Mesh    ~/.mesh/mesh_NAME.db, or an export
  Mnemo          the .mnemo folder
  MeMesh         knowledge-graph.db, or an export
  server-memory  memory.jsonl
  beads          issues.jsonl, or an export
  notes          a Markdown file with those it links to, or a folder of them

Importing again adds nothing, and what was forgotten stays forgotten.`,
		Args: exactArgs(1),
		RunE: a.action(func(ctx context.Context, args []string) error {
			out, err := a.setupRunner(false).Import(ctx, args[0], options)
			if err != nil {
				return err
			}
			if err := a.print(out, func() { a.printImported(out) }); err != nil {
				return err
			}
			if options.DryRun || noVectors {
				return nil
			}
			ctx, stop := untilInterrupted(ctx)
			defer stop()
			if err := a.fillVectors(ctx, out.Namespace); err != nil {
				a.note(fmt.Sprintf("all can be found by keyword; the sidecar or `mesh setup` makes the remaining vectors (%v)", err))
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "say what would be imported, and change nothing")
	cmd.Flags().BoolVar(&options.Overwrite, "overwrite", false, "let a record replace the row that has its id, unless that is private")
	cmd.Flags().BoolVar(&noVectors, "no-vectors", false, "leave the vectors to the sidecar")
	return cmd
}

func (a *app) printImported(out data.ImportReply) {
	verb := "Imported"
	if out.DryRun {
		verb = "Would import"
	}
	added := words.MemoriesAndTasks(out.Memories.Added, out.Tasks.Added)
	a.printf("%s %s from %s into %s\n", verb, added, out.Source, out.Namespace)

	printCount := func(count int, what string) {
		if count > 0 {
			a.printf("  %d %s\n", count, what)
		}
	}
	printCount(out.Memories.Overwritten+out.Tasks.Overwritten, "overwritten")
	printCount(out.Memories.Corrected+out.Tasks.Corrected, "corrected: given their headings, or made private")
	printCount(out.Memories.Present+out.Tasks.Present, "here already")
	printCount(out.Memories.Forgotten+out.Tasks.Forgotten, "forgotten here, and left out")
	printCount(out.LeftOut, "left out as deleted, or as mere activity")
	printCount(out.Memories.Private+out.Tasks.Private, "private: marked so, or a secret was redacted")
	printCount(out.Memories.Quarantined+out.Tasks.Quarantined, "in quarantine, for `mesh review`")
	for _, omission := range out.Omitted {
		a.printf("  %s\n", words.Omission(omission))
	}
}
