package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"mesh/engine/project"
)

func (a *app) backupCommand() *cobra.Command {
	var encrypt bool
	cmd := &cobra.Command{
		Use:     "backup FILE",
		Short:   "Copy a namespace's whole store, private rows too",
		Example: "  mesh backup shop.db\n  mesh backup shop.db.age --encrypt",
		Long:    "Copy a namespace's whole store, private rows too; - is standard output.\n\nAgents may go on writing meanwhile.",
		Args:    exactArgs(1),
		RunE: a.action(func(ctx context.Context, args []string) error {
			var out project.StatusReply
			err := a.writeOutput(args[0], encrypt, func(to io.Writer) (err error) {
				out, err = a.engine.Data.Backup(ctx, a.caller, to)
				return err
			})
			if err != nil {
				return err
			}
			return a.print(out, func() { a.printf("Backed up %s to %s\n", out.Namespace, args[0]) })
		}),
	}
	a.addOutputFlags(cmd, &encrypt)
	return cmd
}
