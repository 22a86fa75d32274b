package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"mesh/engine/archive"
)

func (a *app) addOutputFlags(cmd *cobra.Command, encrypt *bool) {
	cmd.Flags().BoolVar(encrypt, "encrypt", false, "encrypt the file with age, under MESH_PASSPHRASE or a passphrase that is asked for")
	cmd.Flags().BoolVarP(&a.yes, "yes", "y", false, "replace FILE without asking")
}

// writeOutput writes a file whole or not at all. The path "-" is standard output.
func (a *app) writeOutput(path string, encrypt bool, write func(io.Writer) error) error {
	toStdout := path == "-"
	if !toStdout {
		if err := a.confirmOverwrite(path); err != nil {
			return err
		}
	}
	var passphrase string
	if encrypt {
		var err error
		passphrase, err = a.newPassphrase()
		if err != nil {
			return err
		}
	}
	if !toStdout {
		return archive.WriteFile(path, passphrase, write)
	}

	stdout := a.stdout
	a.stdout = a.stderr // so that nothing printed later mixes with the data
	return archive.Encrypt(stdout, passphrase, write)
}

// confirmOverwrite asks before a file is replaced: it may be the notes, or the backup, that someone meant to read from.
func (a *app) confirmOverwrite(path string) error {
	if err := a.engine.Data.CheckNotAStore(path); err != nil {
		return err
	}
	info, err := os.Stat(path)
	hasContent := err == nil && info.Mode().IsRegular() && info.Size() > 0
	if hasContent && !a.confirmRisky("Replace "+path+"?") {
		return fmt.Errorf("%s exists, and was left as it is: name a new file, or pass --yes to replace it", path)
	}
	return nil
}

// createFile never writes over a file that is there.
func createFile(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return fmt.Errorf("%w; name a new file, in a folder that exists", err)
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
