package secret

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/crypto/chacha20poly1305"
	"golang.org/x/text/unicode/norm"
)

const (
	saltSize      = 16
	keySize       = 32
	minPassphrase = 8
)

// envelope is a data key, sealed under a key that is in the keyring or comes from a passphrase.
type envelope struct {
	Keyring string `json:"keyring,omitempty"`       // a pointer
	Salt    []byte `json:"argon2id_salt,omitempty"` // for stretch's costs; other costs would need another JSON name
	Nonce   []byte `json:"nonce"`
	Key     []byte `json:"key"`
}

func (e envelope) open(outer []byte) ([]byte, error) {
	aead, err := chacha20poly1305.New(outer)
	if err != nil {
		return nil, err
	}
	return aead.Open(nil, e.Nonce, e.Key, nil)
}

// stretch is Argon2id with the second set of costs that RFC 9106 recommends.
func stretch(passphrase string, salt []byte) []byte {
	const passes, kibibytes, lanes = 3, 64 << 10, 4
	return argon2.IDKey([]byte(norm.NFC.String(passphrase)), salt, passes, kibibytes, lanes, keySize)
}

func randomBytes(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.Read(data) // never fails
	return data
}

// Keeper makes and unwraps the data keys of stores, and remembers them while the process lives.
type Keeper struct {
	// Passphrase is tried on every store. Without one, Ask, if it is set, asks a person.
	Passphrase string
	Ask        func(namespace string) string

	keys sync.Map // by their wrapped form
}

// New makes a data key, wrapped by the passphrase or, with none, by a new key in the OS keyring.
func (k *Keeper) New(namespace, passphrase string) (key []byte, wrapped string, err error) {
	e, outer, err := newEnvelope(namespace, passphrase)
	if err != nil {
		return nil, "", err
	}
	aead, err := chacha20poly1305.New(outer)
	if err != nil {
		return nil, "", err
	}
	key = randomBytes(keySize)
	e.Nonce = randomBytes(chacha20poly1305.NonceSize)
	e.Key = aead.Seal(nil, e.Nonce, key, nil)

	text, err := json.Marshal(e)
	if err != nil {
		return nil, "", err
	}
	k.keys.Store(string(text), key)
	return key, string(text), nil
}

// newEnvelope makes an outer key, and an empty envelope that says how to get that key again.
func newEnvelope(namespace, passphrase string) (e envelope, outer []byte, err error) {
	if passphrase == "" {
		outer = randomBytes(keySize)
		pointer, err := putInKeyring(keyService, namespace, hex.EncodeToString(outer))
		if err != nil {
			return envelope{}, nil, err
		}
		return envelope{Keyring: pointer.String()}, outer, nil
	}
	if utf8.RuneCountInString(passphrase) < minPassphrase {
		return envelope{}, nil, fmt.Errorf("the passphrase is too short: give at least %d characters", minPassphrase)
	}
	salt := randomBytes(saltSize)
	return envelope{Salt: salt}, stretch(passphrase, salt), nil
}

// Unwrap gives back the data key that New wrapped.
func (k *Keeper) Unwrap(namespace, wrapped string) ([]byte, error) {
	if key, known := k.keys.Load(wrapped); known {
		return key.([]byte), nil
	}
	var e envelope
	if json.Unmarshal([]byte(wrapped), &e) != nil || len(e.Nonce) != chacha20poly1305.NonceSize {
		return nil, errors.New("its key is damaged: restore it from a backup")
	}
	outer, err := k.outerKey(namespace, e)
	if err != nil {
		return nil, err
	}
	key, err := e.open(outer)
	switch {
	case err != nil && e.Keyring != "":
		return nil, fmt.Errorf("%s is not its key: put the right one back in the keyring", e.Keyring)
	case err != nil:
		return nil, errors.New("the passphrase is wrong: give the one that it was encrypted with, in MESH_PASSPHRASE or at the prompt")
	}
	k.keys.Store(wrapped, key)
	return key, nil
}

func (k *Keeper) outerKey(namespace string, e envelope) ([]byte, error) {
	if e.Keyring != "" {
		return keyAt(e.Keyring)
	}
	passphrase := k.Passphrase
	if passphrase == "" && k.Ask != nil {
		passphrase = k.Ask(namespace)
	}
	if passphrase == "" {
		return nil, errors.New("no passphrase was given: set MESH_PASSPHRASE")
	}
	return stretch(passphrase, e.Salt), nil
}

// keyAt reads only the keyring, whatever a store that came from elsewhere points to.
func keyAt(pointer string) ([]byte, error) {
	p, err := Parse(pointer)
	if err != nil {
		return nil, err
	}
	text, err := p.fromKeyring()
	if err != nil {
		return nil, fmt.Errorf("%w: unlock or restore the keyring that holds %s", err, p)
	}
	key, _ := hex.DecodeString(text) // anything else fails as a wrong key
	return key, nil
}

// KeptIn is the pointer to the key that a data key is wrapped by, or "" if that is a passphrase.
func KeptIn(wrapped string) string {
	var e envelope
	_ = json.Unmarshal([]byte(wrapped), &e) // Unwrap reports damage
	return e.Keyring
}
