//go:build wine && linux

package wintest

import (
	"testing"

	"mesh/cmd/internal/scratch/expect"
)

// The demo fails unless MCP, the brief, the model's recall and the sidecar's repairs all work.
func TestTheMainLoop(t *testing.T) {
	t.Log(machine.run(t, "", "wine", machine.at("tools/meshdemo.exe"), windowsPath(machine.Mesh)))
}

func TestTheSidecarRunsInTheBackground(t *testing.T) {
	w := machine.inNewRepository(t, "watched")
	w.mesh(t, "init", "--yes", "--agents", "generic")
	expect.Contains(t, "the sidecar's start", w.mesh(t, "watch", "start"), "is running")
	expect.Contains(t, "the sidecar's stop", w.mesh(t, "watch", "stop"), "not running")
	expect.Contains(t, "the sidecar's log", w.mesh(t, "watch", "logs"), "watching "+windowsPath(w.Repo), "stopped: asked to")
}
