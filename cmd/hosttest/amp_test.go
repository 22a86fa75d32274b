//go:build hosts

package hosttest

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestAmpsPluginUnderAStandIn(t *testing.T) {
	p := beforeInit(t)
	p.mesh("init", "--yes", "--agents", "amp")
	p.mesh("task", "add", title)
	standIn, err := filepath.Abs("testdata/amp.mjs")
	p.must(err)
	play := func(events ...string) []string {
		args := append([]string{standIn, filepath.Join(p.Home, ".config/amp/plugins/mesh.ts")}, events...)
		return strings.Split(p.run(nil, "node", args...), "\n")
	}
	end := func(status string) string {
		return fmt.Sprintf(`{"status":%q,"messages":[{"role":"assistant","content":[{"type":"text","text":%q}]}]}`, status, answer)
	}

	answers := play(
		"agent.start", `{"message":"hello"}`,
		"tool.result", `{"tool":"edit_file","status":"done","input":{"path":"bucket.go"}}`,
		"tool.result", `{"tool":"Read","status":"done","input":{"path":"README.md"}}`,
		"agent.end", end("done"),
		"agent.start", `{"message":"hello again"}`)
	if !strings.HasPrefix(answers[0], `{"message":{"content":`) || !strings.Contains(answers[0], title) || answers[4] != "{}" {
		t.Errorf("the first turn and no other should have the brief: %q", answers)
	}
	if _, lastTime, _ := strings.Cut(p.mesh("brief"), "Last time"); !strings.Contains(lastTime, answer) || !strings.Contains(lastTime, "bucket.go") {
		t.Errorf("the next brief says of last time: %q", lastTime)
	}

	p.mesh("message", "send", "shop/amp", "The form is ready")
	answers = play("agent.end", end("cancelled"), "agent.end", end("done"))
	if answers[0] != "{}" || !strings.HasPrefix(answers[1], `{"action":"continue","userMessage":"Mesh has mail`) {
		t.Errorf("mail should continue only a turn that ended by itself: %q", answers)
	}
}
