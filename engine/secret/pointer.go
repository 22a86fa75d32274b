// Package secret reaches the secrets that Mesh does not store: those that pointers
// name, and the keys of encrypted stores. No error of its own repeats a secret.
package secret

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Forms shows how pointers are written.
const Forms = "env://NAME, keyring://SERVICE/NAME or op://VAULT/ITEM/FIELD"

// Pointer says where a secret is.
type Pointer struct{ scheme, path string }

func (p Pointer) String() string { return p.scheme + "://" + p.path }

// Parse reads a pointer. Its error does not quote text, which may be the secret itself.
func Parse(text string) (Pointer, error) {
	scheme, path, _ := strings.Cut(text, "://")
	parts := strings.Split(path, "/")
	minParts, known := map[string]int{"env": 1, "keyring": 2, "op": 3}[scheme]
	if !known || len(parts) < minParts || slices.Contains(parts, "") {
		return Pointer{}, errors.New("not a pointer to a secret: use " + Forms)
	}
	return Pointer{scheme, path}, nil
}

// InEnvironment reports whether the pointer gives a process only what it has already.
func (p Pointer) InEnvironment() bool { return p.scheme == "env" }

// Resolve fetches the secret.
func (p Pointer) Resolve(ctx context.Context) (value string, err error) {
	switch p.scheme {
	case "env":
		value, err = p.fromEnvironment()
	case "keyring":
		value, err = p.fromKeyring()
	default:
		value, err = p.from1Password(ctx)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", p, err)
	}
	return value, nil
}

func (p Pointer) fromEnvironment() (string, error) {
	value, set := os.LookupEnv(p.path)
	if !set {
		return "", errors.New("the variable is not set: export it")
	}
	return value, nil
}

func (p Pointer) from1Password(ctx context.Context) (string, error) {
	var complaint bytes.Buffer
	op := exec.CommandContext(ctx, "op", "read", "--no-newline", p.String())
	op.Stderr = &complaint
	value, err := op.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("1Password's `op` is not on PATH: install it and sign in")
	case err != nil:
		return "", fmt.Errorf("op failed: %.300s", cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return string(value), nil
}
