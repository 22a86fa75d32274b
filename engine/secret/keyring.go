package secret

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/zalando/go-keyring"
)

// The keyring's services for what Mesh puts there.
const (
	vaultService = "mesh"
	keyService   = "mesh-store-key"
)

// keyringTimeout is time enough for a person to answer a locked keyring's dialog.
const keyringTimeout = time.Minute

// ErrNoKeyring is wrapped by the error of a keyring that is absent, locked or silent.
var ErrNoKeyring = errors.New("the OS keyring is not available")

// Vault puts a secret in the OS keyring, under a new name that begins with its kind.
func Vault(kind, value string) (Pointer, error) { return putInKeyring(vaultService, kind, value) }

func putInKeyring(service, label, value string) (Pointer, error) {
	name := label + "-" + strings.ToLower(rand.Text()[:8])
	p := Pointer{"keyring", service + "/" + name}
	if _, err := withKeyring(func() (string, error) { return "", keyring.Set(service, name, value) }); err != nil {
		return p, err
	}

	// Read it back, since this may become the only copy.
	kept, err := p.fromKeyring()
	if err != nil {
		return p, err
	}
	if kept != value {
		mismatch := fmt.Errorf("%w (it gave back something else than it was given)", ErrNoKeyring)
		return p, errors.Join(mismatch, p.Discard())
	}
	return p, nil
}

// Discard removes from the keyring what Vault put there.
func (p Pointer) Discard() error {
	service, name, _ := strings.Cut(p.path, "/")
	_, err := withKeyring(func() (string, error) { return "", keyring.Delete(service, name) })
	return err
}

func (p Pointer) fromKeyring() (string, error) {
	service, name, _ := strings.Cut(p.path, "/")
	return withKeyring(func() (string, error) { return keyring.Get(service, name) })
}

// withKeyring makes a call to the keyring, which may never answer.
func withKeyring(call func() (string, error)) (string, error) {
	type answer struct {
		value string
		err   error
	}
	answered := make(chan answer, 1)
	go func() {
		if err := reachKeyring(); err != nil {
			answered <- answer{err: err}
			return
		}
		value, err := call()
		answered <- answer{value, err}
	}()

	select {
	case a := <-answered:
		if a.err != nil {
			return "", explainKeyringError(a.err)
		}
		return a.value, nil
	case <-time.After(keyringTimeout):
		return "", fmt.Errorf("%w (it did not answer)", ErrNoKeyring)
	}
}

func explainKeyringError(err error) error {
	switch {
	case errors.Is(err, keyring.ErrNotFound):
		return errors.New("the OS keyring has no such entry")
	case errors.Is(err, keyring.ErrSetDataTooBig):
		return errors.New("the secret is too long for the OS keyring")
	}
	return fmt.Errorf("%w (%w)", ErrNoKeyring, err)
}
