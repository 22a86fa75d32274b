// Package openpgp takes the place of the library with which go-git verifies signed commits and tags.
//
// Mesh never asks go-git to do that. Yet the real package sets up a dozen elliptic curves whenever
// a process starts. This one has only the names that go-git refers to, and each of its functions fails.
package openpgp

import (
	"errors"
	"io"
)

func errLeftOut() error {
	return errors.New("OpenPGP is left out of this program: see the replace line in go.mod")
}

// Entity is never made.
type Entity struct{}

// EntityList is always empty.
type EntityList []*Entity

// ReadArmoredKeyRing fails.
func ReadArmoredKeyRing(io.Reader) (EntityList, error) { return nil, errLeftOut() }

// CheckArmoredDetachedSignature fails.
func CheckArmoredDetachedSignature(_ EntityList, _, _ io.Reader, _ any) (*Entity, error) {
	return nil, errLeftOut()
}
