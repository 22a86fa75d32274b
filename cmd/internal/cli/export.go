package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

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
		Args:    takes(1, 1),
		RunE: a.action(func(ctx context.Context, args []string) error {
			chosen, err := archive.FormatFor(args[0], archive.Format(format))
			if err != nil {
				return err
			}
			var out data.ExportReply
			err = a.writeOut(args[0], encrypt, func(to io.Writer) (err error) {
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
	a.writeOutFlags(cmd, &encrypt)
	return cmd
}

func (a *app) writeOutFlags(cmd *cobra.Command, encrypt *bool) {
	cmd.Flags().BoolVar(encrypt, "encrypt", false, "encrypt the file with age, under MESH_PASSPHRASE or a passphrase that is asked for")
	cmd.Flags().BoolVarP(&a.yes, "yes", "y", false, "replace FILE without asking")
}

// writeOut writes a file whole or not at all. If that is standard output, all later prints go to stderr.
func (a *app) writeOut(path string, encrypt bool, write func(io.Writer) error) (err error) {
	if path != "-" {
		if err := a.mayWrite(path); err != nil {
			return err
		}
	}
	var passphrase string
	if encrypt {
		if passphrase, err = a.chooseStorePassphrase(true); err != nil {
			return err
		}
	}
	if path == "-" {
		data := a.stdout
		a.stdout = a.stderr
		return archive.Encrypt(data, passphrase, write)
	}
	return archive.WriteFile(path, passphrase, write)
}

// mayWrite asks before a file is replaced: it may be the notes, or the backup, that someone meant to read from.
func (a *app) mayWrite(path string) error {
	if err := a.engine.Data.CheckNotAStore(path); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 && !a.insist("Replace "+path+"?") {
		return fmt.Errorf("%s exists, and was left as it is: name a new file, or pass --yes to replace it", path)
	}
	return nil
}

// filePassphrase is that of an encrypted file that is being read.
func (a *app) filePassphrase() (string, error) {
	switch given := a.engine.Keys.Passphrase; {
	case given != "":
		return given, nil
	case !isTerminal(a.stdin):
		return "", errors.New("it is encrypted: set MESH_PASSPHRASE, or run this at a terminal")
	}
	return a.askUnseen("Passphrase of the file:")
}
