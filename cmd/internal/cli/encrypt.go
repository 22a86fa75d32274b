package cli

import (
	"context"

	"github.com/spf13/cobra"

	"mesh/engine/ops/data"
)

func (a *app) encryptCommand() *cobra.Command {
	var undo, byPassphrase bool
	cmd := &cobra.Command{
		Use:   "encrypt-db",
		Short: "Encrypt a namespace's text, vectors and search terms on disk",
		Example: `  mesh encrypt-db
  mesh encrypt-db --passphrase
  mesh encrypt-db --undo`,
		Long: `Encrypt a namespace's text, vectors and search terms on disk.

The key goes in the OS keyring, unless MESH_PASSPHRASE is set or --passphrase is given.
If this is interrupted, run it again.`,
		Args: noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			if undo {
				return a.decrypt(ctx)
			}
			return a.encrypt(ctx, byPassphrase)
		}),
	}
	cmd.Flags().BoolVar(&undo, "undo", false, "decrypt it again")
	cmd.Flags().BoolVar(&byPassphrase, "passphrase", false, "ask for a passphrase, and use no keyring")
	return cmd
}

func (a *app) encrypt(ctx context.Context, byPassphrase bool) error {
	choosePassphrase := func() (string, error) {
		if !byPassphrase {
			return a.engine.Keys.Passphrase, nil // if that is empty, the keyring is used
		}
		return a.newPassphrase()
	}
	out, err := a.engine.Data.Encrypt(ctx, a.caller, choosePassphrase)
	if err != nil {
		return err
	}
	return a.print(out, func() { a.printEncryption(out) })
}

func (a *app) decrypt(ctx context.Context) error {
	out, err := a.engine.Data.Decrypt(ctx, a.caller)
	if err != nil {
		return err
	}
	return a.print(out, func() { a.printEncryption(out) })
}

func (a *app) printEncryption(out data.EncryptionReply) {
	switch {
	case !out.Encrypted && !out.Changed:
		a.printf("%s is not encrypted\n", out.Namespace)
	case !out.Encrypted:
		a.printf("Decrypted %s\n", out.Namespace)
		if out.Keyring != "" {
			a.say("Its key stays at %s, for backups that were made while it was encrypted.", out.Keyring)
		}
	case !out.Changed:
		a.printf("%s is encrypted already; its files were scrubbed again\n", out.Namespace)
	case out.Keyring != "":
		a.printf("Encrypted %s\n", out.Namespace)
		a.say("Its key is at %s. Without that entry, nobody can read it or its backups.", out.Keyring)
	default:
		a.printf("Encrypted %s\n", out.Namespace)
		a.say("Without the passphrase, nobody can read it or its backups. Agents, hooks and the sidecar need it in MESH_PASSPHRASE.")
	}
	if out.PlainLog {
		a.say("What is shared with the team stays readable, on the remote and in team.git beside the store.")
	}
}
