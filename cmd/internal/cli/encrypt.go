package cli

import (
	"context"
	"errors"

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
		Args: takes(0, 0),
		RunE: a.action(func(ctx context.Context, _ []string) (err error) {
			var out data.EncryptionReply
			if undo {
				out, err = a.engine.Data.Decrypt(ctx, a.caller)
			} else {
				out, err = a.engine.Data.Encrypt(ctx, a.caller, func() (string, error) { return a.chooseStorePassphrase(byPassphrase) })
			}
			if err != nil {
				return err
			}
			return a.print(out, func() { a.printEncryption(out) })
		}),
	}
	cmd.Flags().BoolVar(&undo, "undo", false, "decrypt it again")
	cmd.Flags().BoolVar(&byPassphrase, "passphrase", false, "ask for a passphrase, and use no keyring")
	return cmd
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

// chooseStorePassphrase returns "" if the keyring is to be used.
func (a *app) chooseStorePassphrase(prompt bool) (string, error) {
	if given := a.engine.Keys.Passphrase; given != "" || !prompt {
		return given, nil
	}
	if !isTerminal(a.stdin) {
		return "", errors.New("there is no terminal to ask for a passphrase on: set MESH_PASSPHRASE")
	}
	first, err := a.askUnseen("New passphrase:")
	if err != nil || first == "" {
		return "", errors.New("nothing was encrypted: no passphrase was given")
	}
	if again, err := a.askUnseen("The same again:"); err != nil || again != first {
		return "", errors.New("nothing was encrypted: the two passphrases differ")
	}
	return first, nil
}

// offerToUnlock lets a person at a terminal type a store's passphrase, once for each namespace.
func (a *app) offerToUnlock() {
	typed := map[string]string{}
	a.engine.Keys.Ask = func(namespace string) string {
		if _, asked := typed[namespace]; !asked && !a.caller.IsAgent() && isTerminal(a.stdin) {
			typed[namespace], _ = a.askUnseen("Passphrase for " + namespace + ":") // none is reported as such
		}
		return typed[namespace]
	}
}
