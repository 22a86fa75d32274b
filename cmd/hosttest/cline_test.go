//go:build hosts

package hosttest

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
)

// clineProviders is what `cline auth` writes.
const clineProviders = `{"version": 1, "lastUsedProvider": "openai-compatible", "providers": {"openai-compatible": {
  "settings": {"provider": "openai-compatible", "apiKey": "scripted", "model": "scripted", "baseUrl": "%s/v1"},
  "updatedAt": "2026-01-01T00:00:00.000Z", "tokenSource": "manual"
}}}
`

func cline() host {
	return host{
		name: "Cline", id: "cline", npm: "cline@3.0.76", rules: "AGENTS.md",
		program: "cline", // it has no trust step
		env:     func(string) []string { return []string{"CLINE_NO_AUTO_UPDATE=1", "CLINE_TELEMETRY_DISABLED=1"} },
		files: func(model string) map[string]string {
			return map[string]string{".cline/data/settings/providers.json": fmt.Sprintf(clineProviders, model)}
		},
		dialect: clineAPI{},
	}
}

// clineAPI has the tools of a run of one prompt, which only a tool can end.
type clineAPI struct{ chatAPI }

func (api clineAPI) call(w io.Writer, id string, s step) {
	switch {
	case s.read != "":
		s = tool("read_files", `{"files":[{"path":%q}]}`, s.read)
	case s.shell != "":
		s = tool("run_commands", `{"commands":[%q]}`, s.shell)
	case s.file != "":
		s = tool("editor", `{"path":%q,"new_text":%q}`, s.file, written)
	default:
		s.tool = "mesh__" + s.tool
	}
	api.chatAPI.call(w, id, s)
}

func (api clineAPI) finish(w io.Writer) {
	api.chatAPI.call(w, "last", tool("submit_and_exit", `{"summary":%q,"verified":true}`, answer))
}

func TestClineGetsTheBriefWithItsFirstToolAndTheHooksAfterIt(t *testing.T) {
	const (
		fix     = "When the ledger is sealed by the nightly audit, wait until seven"
		warning = "Rounding must stay half-even, or the totals of the bank differ"
	)
	h := cline()
	p := newProject(t, h)
	p.must(p.Commit("pay.go", "package pay\n", "Take payments"))
	p.must(p.Commit("post.sh", "echo the ledger is sealed by the nightly audit\nexit 3\n", "Post the ledger"))
	p.mesh("task", "add", title)
	p.mesh("task", "start", "task-1")
	p.mesh("task", "add", "Translate the checkout page")

	// They are stored once the brief has gone out, or that would have them.
	store := step{lazy: func(request) step {
		for _, args := range [][]string{{"add", fix}, {"add", warning, "--file", "pay.go"}} {
			if _, err := p.Run("mesh", args...); err != nil {
				t.Error(err)
			}
		}
		return shell("sh post.sh")
	}}
	requests := p.ask(h, "hello there", shell("true"), store, read(filepath.Join(p.Repo, "pay.go")), create(filepath.Join(p.Repo, "bucket.go")),
		tool("mesh_learn", `{"content":%q,"tags":["database"]}`, fact),
		tool("mesh_task_update", `{"item_id":"task-2","status":"in_progress"}`))

	if first := requests[0]; !first.offers("mesh_recall") || !strings.Contains(first.body, rule(p, h)) {
		t.Errorf("the model was not sent the rules, or was offered only %v", first.tools)
	}
	for text, first := range map[string]int{title: 1, fix: 2, warning: 3} {
		if strings.Contains(requests[first-1].body, text) || strings.Count(requests[4].body, text) != 1 {
			t.Errorf("request %d is not the first with %q, or it came twice", first, text)
		}
	}
	var reply recalled
	if p.decode(p.mesh("ask", question, "--json"), &reply); !reply.isFactFrom(h.id) {
		t.Errorf("storing gave %s", requests[5].results[callID(4)])
	}
	if claimed := requests[6].results[callID(5)]; !strings.Contains(claimed, "claimed_by") {
		t.Errorf("starting a task gave %s", claimed)
	}

	next := p.ask(h, "hello there", shell("true"))
	_, lastTime, _ := strings.Cut(next[1].body, "Last time")
	lastTime = lastTime[:min(len(lastTime), 300)]
	if !strings.Contains(lastTime, answer) || !strings.Contains(lastTime, "bucket.go") {
		t.Errorf("the next brief says of last time: %q", lastTime)
	}
}
