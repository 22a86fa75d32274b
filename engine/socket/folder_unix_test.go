//go:build unix

package socket

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestTheFolderMustBePrivate(t *testing.T) {
	private := t.TempDir()
	shared := t.TempDir()
	link := filepath.Join(t.TempDir(), "link")
	if err := errors.Join(os.Chmod(private, 0o700), os.Chmod(shared, 0o750), os.Symlink(private, link)); err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]bool{private: true, shared: false, link: false} {
		if err := checkPrivate(dir); (err == nil) != want {
			t.Errorf("%s: got %v", dir, err)
		}
	}
}
