package web

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"mesh/engine/archive"
)

// TokenFile holds the API's token. It is read for each request, so a new token holds at once in every server.
type TokenFile string

// TokenIn returns the token file of a data folder.
func TokenIn(home string) TokenFile { return TokenFile(filepath.Join(home, "auth_token")) }

func (f TokenFile) read() (string, error) {
	text, err := os.ReadFile(string(f))
	return strings.TrimSpace(string(text)), err
}

// Ensure returns the token, making one if there is none. One that another program left is kept, but made private.
func (f TokenFile) Ensure() (string, error) {
	token, err := f.read()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if token == "" {
		return f.Rotate()
	}

	info, err := os.Stat(string(f))
	if err != nil {
		return "", err
	}
	if info.Mode().Perm()&0o077 != 0 {
		if err := os.Chmod(string(f), 0o600); err != nil {
			return "", err
		}
	}
	return token, nil
}

// Rotate replaces the token.
func (f TokenFile) Rotate() (string, error) {
	if err := os.MkdirAll(filepath.Dir(string(f)), 0o700); err != nil {
		return "", err
	}
	token := rand.Text()
	return token, archive.WriteFile(string(f), "", func(w io.Writer) error {
		_, err := io.WriteString(w, token+"\n")
		return err
	})
}

const tokenHeader = "X-Mesh-Token"

// accepts reports whether a request carries the token, in either header.
func (f TokenFile) accepts(r *http.Request) bool {
	token, err := f.read()
	if err != nil {
		return false
	}
	scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if strings.EqualFold(scheme, "Bearer") && SameSecret(strings.TrimSpace(bearer), token) {
		return true
	}
	return SameSecret(r.Header.Get(tokenHeader), token)
}

// SameSecret compares in constant time. It compares hashes, so that the length does not leak either.
// An empty secret matches nothing.
func SameSecret(given, secret string) bool {
	givenHash := sha256.Sum256([]byte(given))
	secretHash := sha256.Sum256([]byte(secret))
	return subtle.ConstantTimeCompare(givenHash[:], secretHash[:]) == 1 && secret != ""
}
