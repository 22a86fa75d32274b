package cli

import (
	"errors"
)

// newPassphrase returns MESH_PASSPHRASE, or else asks for a passphrase twice.
func (a *app) newPassphrase() (string, error) {
	if a.engine.Keys.Passphrase != "" {
		return a.engine.Keys.Passphrase, nil
	}
	if !isTerminal(a.stdin) {
		return "", errors.New("there is no terminal to ask for a passphrase on: set MESH_PASSPHRASE")
	}
	first, err := a.askPassword("New passphrase:")
	if err != nil || first == "" {
		return "", errors.New("nothing was encrypted: no passphrase was given")
	}
	second, err := a.askPassword("The same again:")
	if err != nil || second != first {
		return "", errors.New("nothing was encrypted: the two passphrases differ")
	}
	return first, nil
}

// filePassphrase returns the passphrase of an encrypted file that is being read.
func (a *app) filePassphrase() (string, error) {
	if a.engine.Keys.Passphrase != "" {
		return a.engine.Keys.Passphrase, nil
	}
	if !isTerminal(a.stdin) {
		return "", errors.New("it is encrypted: set MESH_PASSPHRASE, or run this at a terminal")
	}
	return a.askPassword("Passphrase of the file:")
}

// enablePassphrasePrompt lets a person at a terminal type a store's passphrase, once for each namespace.
func (a *app) enablePassphrasePrompt() {
	answers := map[string]string{}
	a.engine.Keys.Ask = func(namespace string) string {
		if answer, asked := answers[namespace]; asked {
			return answer
		}
		if a.caller.IsAgent() || !isTerminal(a.stdin) {
			return ""
		}
		// A failed read gives no passphrase, which the engine reports.
		answer, _ := a.askPassword("Passphrase for " + namespace + ":")
		answers[namespace] = answer
		return answer
	}
}
