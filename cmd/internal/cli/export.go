package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine/archive"
	"mesh/engine/ops/data"
)

func (a *app) exportCommand() *cobra.Command {
	var format string
	var encrypt bool
	cmd := &cobra.Command{
		Use:     "export FILE",
		Short:   "Write memories and tasks as JSON, Markdown or CSV",
		Long:    "Write memories and tasks as JSON, Markdown or CSV; - is standard output.\n\nPrivate and quarantined rows are left out. `mesh backup` keeps everything.",
		Example: "  mesh export notes.md\n  mesh export mesh.json.age --encrypt",
		Args:    exactArgs(1),
		RunE: a.action(func(ctx context.Context, args []string) error {
			chosen, err := archive.FormatFor(args[0], archive.Format(format))
			if err != nil {
				return err
			}
			var out data.ExportReply
			err = a.writeOutput(args[0], encrypt, func(to io.Writer) (err error) {
				out, err = a.engine.Data.Export(ctx, a.caller, to, chosen)
				return err
			})
			if err != nil {
				return err
			}
			return a.print(out, func() {
				a.printf("Exported %s from %s to %s\n", words.MemoriesAndTasks(out.Memories, out.Tasks), out.Namespace, args[0])
				if out.Private+out.Quarantined > 0 {
					a.say("Left out %d private and %d in quarantine; `mesh backup` keeps everything.", out.Private, out.Quarantined)
				}
			})
		}),
	}
	cmd.Flags().StringVar(&format, "format", "", "json, markdown or csv (by default as FILE ends, else json)")
	a.addOutputFlags(cmd, &encrypt)
	return cmd
}
