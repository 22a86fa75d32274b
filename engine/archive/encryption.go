package archive

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"filippo.io/age"
)

// Passphrase is asked only when a file turns out to need one.
type Passphrase func() (string, error)

const ageMagic = "age-encryption.org/"

// Decrypt returns what a file says, whether or not it is encrypted.
func Decrypt(file io.Reader, passphrase Passphrase) (io.Reader, error) {
	in := bufio.NewReader(file)
	if !startsWith(in, ageMagic) {
		return in, nil
	}
	given, err := passphrase()
	if err != nil {
		return nil, err
	}
	identity, err := age.NewScryptIdentity(given)
	if err != nil {
		return nil, err
	}
	plain, err := age.Decrypt(in, identity)
	if _, wrong := errors.AsType[*age.NoIdentityMatchError](err); wrong {
		return nil, errors.New("the passphrase is wrong")
	}
	if err != nil {
		return nil, fmt.Errorf("it is cut short or damaged (%w)", err)
	}
	return plain, nil
}

// WriteFile replaces path, once all is written, with a file that only the user can read. A passphrase encrypts it.
func WriteFile(path, passphrase string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file: name one", path)
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".mesh-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(draft.Name())
	defer draft.Close() // after a failure
	if err := Encrypt(draft, passphrase, write); err != nil {
		return err
	}
	if err := draft.Sync(); err != nil {
		return err
	}
	if err := draft.Close(); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// Encrypt passes on what write writes: encrypted, unless the passphrase is empty.
func Encrypt(to io.Writer, passphrase string, write func(io.Writer) error) error {
	if passphrase == "" {
		return write(to)
	}
	recipient, err := age.NewScryptRecipient(passphrase)
	if err != nil {
		return err
	}
	sealed, err := age.Encrypt(to, recipient)
	if err != nil {
		return err
	}
	if err := write(sealed); err != nil {
		return err // it is left open, so that it cannot pass for a whole file
	}
	return sealed.Close()
}
