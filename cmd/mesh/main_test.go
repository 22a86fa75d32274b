package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"mesh/cmd/internal/scratch"
)

// binary is the mesh that every test runs. TestMain builds it.
var binary string

func TestMain(m *testing.M) {
	runtime.KeepAlive(main) // links the product in, so that a change to it drops cached results
	if err := buildAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAndRun(m *testing.M) error {
	if os.Getenv("MESH_MODELS") == "" {
		return errors.New("these tests need the model: run `make test`, or set MESH_MODELS to its folder")
	}
	dir, err := os.MkdirTemp("", "mesh-bin-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	binary = scratch.Program(dir)
	args := []string{"build", "-tags", "sqlite_fts5", "-buildvcs=false", "-o", binary}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	if out, err := exec.Command("go", append(args, ".")...).CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	if m.Run() != 0 {
		err = errors.New("some tests failed")
	}
	reports, _ := filepath.Glob(raceLog() + ".*") // the pattern is valid
	for _, report := range reports {
		text, readErr := os.ReadFile(report)
		err = errors.Join(err, readErr, errors.New(string(text)))
	}
	return err
}

func raceLog() string { return filepath.Join(filepath.Dir(binary), "race") }

// raceOptions spare each process a second's sleep, and keep the reports of hooks and sidecars, whose stderr nobody reads.
func raceOptions() string { return "GORACE=atexit_sleep_ms=0 log_path=" + raceLog() }

// newWorld is a scratch home and repository, without the model, for a test that runs in parallel.
func newWorld(t *testing.T) scratch.World {
	t.Helper()
	t.Parallel()
	w, err := scratch.New(t.TempDir(), binary, "")
	check(t, err)
	return w.With(raceOptions())
}

func run(t *testing.T, w scratch.World, name string, args ...string) string {
	t.Helper()
	out, err := w.Run(name, args...)
	check(t, err)
	return out
}

func connect(t *testing.T, w scratch.World) *scratch.Agent {
	t.Helper()
	agent, err := w.Connect(t.Context(), "claude-code")
	check(t, err)
	t.Cleanup(func() { agent.Close() })
	return agent
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
