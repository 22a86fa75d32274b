package main

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"
	"time"

	"mesh/cmd/internal/scratch"
)

func promptHook(t *testing.T, w scratch.World) string {
	t.Helper()
	payload := fmt.Sprintf(`{"session_id":%q,"prompt":"which port does the database use?"}`, rand.Text())
	out, err := w.Feed(payload, "mesh", "hook", "claude-code", "prompt")
	check(t, err)
	return out
}

func TestTheSidecarAnswersForAHookAsTheHookWould(t *testing.T) {
	w := newWorld(t)
	run(t, w, "git", "init", "--quiet", "--separate-git-dir", t.TempDir()) // so that only git can find the project
	check(t, w.Commit("a.go", "package a\n", "Start"))
	run(t, w, "mesh", "init", "--yes")
	run(t, w, "mesh", "add", "The database listens on port 5433")
	alone := promptHook(t, w)
	if !strings.Contains(alone, "5433") {
		t.Fatalf("the hook said %q", alone)
	}

	withoutGit := w.With("PATH=" + t.TempDir())
	if lost := promptHook(t, withoutGit); lost != "" {
		t.Fatalf("without git, the hook said %q", lost)
	}

	run(t, w, "mesh", "watch", "start")
	defer run(t, w, "mesh", "watch", "stop")

	relayed := promptHook(t, withoutGit)
	for start := time.Now(); relayed == "" && time.Since(start) < time.Minute; {
		relayed = promptHook(t, withoutGit) // the sidecar may not listen yet
	}
	if relayed != alone {
		t.Errorf("the sidecar said %q, and the hook alone %q", relayed, alone)
	}

	if other := promptHook(t, w.With("MESH_NAMESPACE=other")); other != "" {
		t.Errorf("with other settings than the sidecar's, the hook said %q", other)
	}
}
