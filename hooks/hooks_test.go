package hooks

import (
	"io"
	"os/exec"
	"strings"
	"testing"

	"mesh/engine"
	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/project"
	"mesh/engine/registry"
)

// setUp returns an engine, and a hook's call in a repository that is set up.
func setUp(t *testing.T) (*engine.Engine, project.Place, Call) {
	t.Helper()
	home, repo := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	create := exec.Command("git", "init", "--quiet", repo)
	create.Env = []string{"HOME=" + home}
	if err := create.Run(); err != nil {
		t.Fatal(err)
	}
	e := engine.Open(config.Settings{UserHome: home, Home: t.TempDir()})
	t.Cleanup(func() { e.Close() })
	place, err := e.Projects.Places.Locate(t.Context(), repo)
	if err == nil {
		place, err = e.Data.AssignNamespace(t.Context(), caller.Caller{}, place, "shop", registry.Consent{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return e, place, Call{Source: "claude-code", Event: "session-start", Dir: repo, Getenv: func(string) string { return "" },
		Stdin: strings.NewReader(""), Stdout: io.Discard, StartSidecar: func(project.Place) error { return nil }}
}

func TestPanicIsRecordedUntilTheHookWorks(t *testing.T) {
	broken := true
	e, place, call := setUp(t)
	call.StartSidecar = func(project.Place) error {
		if broken {
			panic("out of range")
		}
		return nil
	}
	run(t.Context(), e, call)
	if health, err := e.Projects.Places.Health(place); err != nil || len(health) != 1 || !strings.Contains(health[0].Problem, "panic: out of range") {
		t.Fatalf("after a panic: %+v, %v", health, err)
	}
	broken = false
	run(t.Context(), e, call)
	if health, err := e.Projects.Places.Health(place); err != nil || len(health) != 1 || health[0].Problem != "" || health[0].OKAt == 0 {
		t.Errorf("after a success: %+v, %v", health, err)
	}
}

func TestHookLeavesWorkThatHangs(t *testing.T) {
	e, _, call := setUp(t)
	call.Source, call.Event, call.Getenv = "git", "post-merge", func(string) string { select {} }
	if Run(e, call) {
		t.Error("work that never ends was reported as ended")
	}
}
