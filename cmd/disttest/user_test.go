//go:build dist && linux

package disttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"mesh/cmd/internal/scratch"
	"mesh/cmd/internal/scratch/expect"
)

const (
	checkout = "../.."
	nobody   = 65534
)

// A user is not root, and has a folder outside the checkout with a home in it.
type user struct {
	*testing.T
	root, home string
}

func newUser(t *testing.T) user {
	root, err := os.MkdirTemp("", "mesh-dist-") // t.TempDir's parent is closed to others
	expect.NoError(t, err)
	t.Cleanup(func() { expect.NoError(t, os.RemoveAll(root)) })
	u := user{t, root, filepath.Join(root, "home")}
	expect.NoError(t, os.Chmod(root, 0o755))
	expect.NoError(t, os.Mkdir(u.home, 0o755))
	if os.Geteuid() == 0 {
		expect.NoError(t, os.Chown(u.home, nobody, nobody))
	}
	return u
}

func (u user) at(path string) string { return filepath.Join(u.root, path) }

// run runs a program as the user, in a scratch environment with these variables added.
func (u user) run(variables []string, program string, args ...string) string {
	u.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = u.home, append(scratch.Environment(u.home, program, ""), variables...)
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return output(u.T, cmd)
}

// playsTheMainLoop runs the demo, whose recall succeeds only with the model and a runtime.
func (u user) playsTheMainLoop(mesh, models string) {
	u.Helper()
	run(u.T, "go", "build", "-o", u.at("meshdemo"), "mesh/cmd/meshdemo")
	u.run([]string{"MESH_MODELS=" + models}, u.at("meshdemo"), mesh)
}

// run runs a program as whoever runs the tests.
func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	return output(t, exec.Command(program, args...))
}

func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}
