package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

func TestPushedBranchesCoversEveryRemote(t *testing.T) {
	dir := t.TempDir()
	setUp := exec.CommandContext(t.Context(), "sh", "-ec", `
		git init -q -b main work
		cd work
		git -c user.name=dev -c user.email=dev@example.com commit -q --allow-empty -m first
		git branch local
		for remote in origin fork team/mirror; do
			git init -q --bare ../$remote.git
			git remote add $remote ../$remote.git
		done
		git push -q origin main
		git push -q fork main:refs/heads/fix/login
		git push -q team/mirror main:refs/heads/release`)
	setUp.Dir = dir
	setUp.Env = []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH")}
	if out, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}

	repo := &Repo{Root: filepath.Join(dir, "work")}
	names := []string{"main", "local", "fix/login", "login", "fix", "release", "mirror/release", "main~0", "--all", ""}
	got, err := repo.PushedBranches(t.Context(), names)
	if want := []string{"main", "fix/login", "release"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}
