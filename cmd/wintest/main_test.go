//go:build wine && linux

// Package wintest runs the Windows build under Wine, and its hooks' commands in cmd, PowerShell and bash.
// Run it with `make test-windows`.
package wintest

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"mesh/cmd/internal/scratch"
	"mesh/cmd/internal/scratch/expect"
)

var (
	buildFlag      = flag.String("build", "", "the folder with mesh.exe and onnxruntime.dll")
	powerShellFlag = flag.String("powershell", "pwsh", "PowerShell for Linux")
)

// programs is the folder of mesh.exe. Each shell would misread its name without the right quotes.
const programs = "Zoë's R&D (x86)"

// machine is a Wine prefix, which is slow to make, so the tests share one. TestMain sets it up.
var machine wine

// wine is a scratch home and repository, with a Windows of their own.
type wine struct {
	scratch.World
	root string
}

func TestMain(m *testing.M) {
	flag.Parse()
	if err := setUpAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func setUpAndRun(m *testing.M) error {
	root, err := os.MkdirTemp("", "mesh-wine-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	machine.root = root
	machine.World, err = scratch.New(root, machine.at(programs+"/mesh.exe"), "")
	if err != nil {
		return err
	}
	machine.World = machine.With("WINEPREFIX="+machine.at("prefix"), "WINEDEBUG=-all", "LANG=C.UTF-8",
		"WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=", // so that it asks for no download
		"WINEPATH="+windowsPath(machine.at("tools")), "MESH_MODELS="+windowsPath(os.Getenv("MESH_MODELS")))

	defer machine.Run("wineserver", "--kill") //nolint:errcheck // it ends only this prefix's programs, if there are any
	if err := machine.install(); err != nil {
		return err
	}
	if m.Run() != 0 {
		return errors.New("some tests failed")
	}
	return nil
}

func (w wine) install() error {
	for _, folder := range []string{programs, "tools", "temp", "prefix"} {
		if err := os.Mkdir(w.at(folder), 0o755); err != nil {
			return err
		}
	}
	for _, command := range [][]string{
		{"wineserver", "--persistent=60"},
		{"wine", "winecfg", "-v", "win10"},
		{"wine", "reg", "add", `HKCU\Environment`, "/f", "/v", "TMP", "/d", windowsPath(w.at("temp"))}, // git.exe knows only Z:
	} {
		// They get no pipes, which Wine's own services would inherit and keep open.
		if err := w.Command(command[0], command[1:]...).Run(); err != nil {
			return fmt.Errorf("%s: %w", command, err)
		}
	}

	for _, command := range [][]string{
		{"cp", filepath.Join(*buildFlag, "mesh.exe"), filepath.Join(*buildFlag, "onnxruntime.dll"), w.at(programs)},
		{"env", "GOOS=windows", "go", "build", "-trimpath", "-o", w.at("tools"), "mesh/cmd/meshdemo", "./testdata/git"},
		{"x86_64-w64-mingw32-gcc", "-shared", "-o", w.at("prefix/drive_c/windows/system32/bcryptprimitives.dll"), "testdata/prng.c"},
	} {
		if out, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", command, err, out)
		}
	}
	return nil
}

func (w wine) at(path string) string { return filepath.Join(w.root, path) }

func windowsPath(path string) string { return "Z:" + strings.ReplaceAll(path, "/", `\`) }

// inNewRepository is the same machine, working in a repository with one commit.
func (w wine) inNewRepository(t *testing.T, name string) wine {
	t.Helper()
	w.Repo = w.at(name)
	expect.NoError(t, os.Mkdir(w.Repo, 0o755))
	w.run(t, "", "git", "init", "--quiet")
	expect.NoError(t, w.Commit("README.md", "# Shop\n", "Start the shop"))
	return w
}

// run returns a program's stdout. Wine lets a detached program inherit pipes, so it does not wait for those.
func (w wine) run(t *testing.T, stdin, program string, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := w.Command(program, args...)
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.WaitDelay = 2 * time.Second
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		t.Fatalf("%s: %v\n%s%s", cmd, err, &stdout, &stderr)
	}
	return stdout.String()
}

func (w wine) mesh(t *testing.T, args ...string) string {
	t.Helper()
	return w.run(t, "", "wine", slices.Concat([]string{w.Mesh}, args)...)
}
