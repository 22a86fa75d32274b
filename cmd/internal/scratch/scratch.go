// Package scratch runs a built mesh in a throwaway home and repository, with none of
// the real user's environment. The demo, the benchmarks and the tests all use it.
package scratch

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Program is the path of the mesh that `go build` writes into a folder.
func Program(folder string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(folder, "mesh.exe")
	}
	return filepath.Join(folder, "mesh")
}

// World is a home folder and a git repository under one root.
type World struct {
	Mesh string // the binary
	Home string
	Repo string   // where commands run
	Env  []string // the whole environment; of two values for one name, the later wins
}

// New makes a world under root. Without a models folder, its mesh searches by keyword.
func New(root, mesh, models string) (World, error) {
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return World{}, err
	}
	mesh, err = filepath.Abs(mesh)
	if err != nil {
		return World{}, err
	}
	w := World{Mesh: mesh, Home: filepath.Join(root, "home"), Repo: filepath.Join(root, "shop")}
	w.Env = Environment(w.Home, mesh, models)
	if err := os.MkdirAll(w.Home, 0o700); err != nil {
		return w, err
	}
	if err := os.MkdirAll(w.Repo, 0o755); err != nil {
		return w, err
	}
	_, err = w.Run("git", "init", "--quiet", "--initial-branch=main")
	return w, err
}

// Environment is the whole environment of a scratch process. No sidecar starts or model is fetched unasked.
func Environment(home, mesh, models string) []string {
	env := []string{
		"HOME=" + home,
		"PATH=" + filepath.Dir(mesh) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"MESH_NO_AUTO_DAEMON=1",
		"MESH_NO_MODEL_DOWNLOAD=1",
		"GIT_CONFIG_NOSYSTEM=1",
		"DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(home, "no-bus"), // or the user's own keyring would be found
		"GIT_AUTHOR_NAME=dev",
		"GIT_AUTHOR_EMAIL=dev@example.com",
		"GIT_COMMITTER_NAME=dev",
		"GIT_COMMITTER_EMAIL=dev@example.com",
	}
	if runtime.GOOS == "windows" { // without these, programs find no others and have no temporary folder
		env = append(env, "USERPROFILE="+home, "PATHEXT="+os.Getenv("PATHEXT"), "TMP="+os.TempDir())
	}
	if models != "" {
		env = append(env, "MESH_MODELS="+models)
	}
	return env
}

// With returns the world with more variables in its environment.
func (w World) With(variables ...string) World {
	w.Env = slices.Concat(w.Env, variables)
	return w
}

// Command prepares a program to run in the repository. The name "mesh" means the world's binary.
func (w World) Command(name string, args ...string) *exec.Cmd {
	if name == "mesh" {
		name = w.Mesh
	}
	cmd := exec.Command(name, args...)
	cmd.Dir = w.Repo
	cmd.Env = w.Env
	return cmd
}

// Run runs a program and returns its stdout. An error includes its stderr.
func (w World) Run(name string, args ...string) (string, error) { return w.Feed("", name, args...) }

// Feed is Run with text on stdin.
func (w World) Feed(stdin, name string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := w.Command(name, args...)
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s %s: %w: %s", name, strings.Join(args, " "), err, strings.TrimSpace(stderr.String()))
	}
	return string(out), err
}

// Commit writes a file and commits it.
func (w World) Commit(path, content, message string) error {
	file := filepath.Join(w.Repo, path)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
		return err
	}
	if _, err := w.Run("git", "add", "--", path); err != nil {
		return err
	}
	_, err := w.Run("git", "commit", "--quiet", "--message", message)
	return err
}
