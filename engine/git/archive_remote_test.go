package git

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

func TestAFetchOutwaitsAnotherGit(t *testing.T) {
	remote, dir := t.TempDir(), t.TempDir()
	setUp := exec.Command("sh", "-c", "git init -q -b main && git -c user.name=dev -c user.email=dev@example.com commit -q --allow-empty -m first")
	setUp.Dir, setUp.Env = remote, []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}
	if out, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	archive, err := OpenArchive(filepath.Join(dir, "team.git"))
	lock := filepath.Join(dir, "team.git", "refs", "fetched", "main.lock")
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(lock), 0o700), os.WriteFile(lock, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(300*time.Millisecond, func() { _ = os.Remove(lock) }) // git itself waits for 100
	if err := archive.Fetch(t.Context(), remote, Mirror{From: "refs/heads/", To: "refs/fetched/"}); err != nil {
		t.Fatal(err)
	}
	if refs, err := archive.Refs(); err != nil || len(refs) != 1 {
		t.Errorf("got %v and %v", refs, err)
	}
}
