package web

import (
	"crypto/rand"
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

// TokenIn is the one of a data folder.
func TokenIn(home string) TokenFile { return TokenFile(filepath.Join(home, "auth_token")) }

func (f TokenFile) read() (string, error) {
	text, err := os.ReadFile(string(f))
	return strings.TrimSpace(string(text)), err
}

// Ensure returns the token, making one if there is none. One that another program left is kept, but made private.
func (f TokenFile) Ensure() (string, error) {
	token, err := f.read()
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return "", err
	case token == "":
		return f.Rotate()
	}
	if info, err := os.Stat(string(f)); err != nil || info.Mode().Perm()&0o077 == 0 {
		return token, err
	}
	return token, os.Chmod(string(f), 0o600)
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

func (f TokenFile) admits(r *http.Request) bool {
	token, _ := f.read() // without a token, nobody is admitted
	scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && SameSecret(strings.TrimSpace(bearer), token) || SameSecret(r.Header.Get(tokenHeader), token)
}
