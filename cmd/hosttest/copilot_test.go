//go:build hosts

package hosttest

import (
	"io"
	"slices"
	"strings"
	"testing"
)

func copilot() host {
	return host{
		name: "Copilot CLI", id: "copilot", npm: "@github/copilot@1.0.102", rules: "AGENTS.md",
		// The flags stand in for the dialogs. Copilot CLI asks before any tool that is not read-only, Mesh's too.
		program: "copilot", args: []string{"--trust-folder", "--allow-tool=shell", "--allow-tool=write", "--allow-tool=mesh", "--prompt"},
		env: func(model string) []string {
			return []string{
				"COPILOT_PROVIDER_BASE_URL=" + model + "/v1", "COPILOT_PROVIDER_API_KEY=scripted", "COPILOT_MODEL=gpt-4.1",
				"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false",
			}
		},
		dialect: chatAPI{prefix: "mesh-", write: "create", writeArguments: `{"path":%q,"file_text":%q}`, view: "view", viewArguments: `{"path":%q}`},
	}
}

// copilotTools also calls its own tool for a subagent, and claims a full context once.
type copilotTools struct {
	chatAPI
	fullAt string // the id of a call
}

func (api copilotTools) call(w io.Writer, id string, s step) {
	if s.tool == "task" {
		api.prefix = ""
	}
	if id == api.fullAt {
		api.moreTokens = 120_000 // of 128,000
	}
	api.chatAPI.call(w, id, s)
}

func TestCopilotsSubagentIsNoSession(t *testing.T) {
	h := copilot()
	h.dialect = copilotTools{chatAPI: h.dialect.(chatAPI)}
	p := newProject(t, h)
	p.mesh("add", fact)

	requests := p.ask(h, "hello",
		tool("task", `{"agent_type":"general-purpose","name":"writer","description":"Write","prompt":"Write the bucket","mode":"sync"}`),
		create(p.Repo+"/bucket.go"),
		endTurn())
	if !strings.Contains(requests[1].body, fact) || p.read("bucket.go") != written {
		t.Errorf("the subagent had no brief, or its edit gave %s", requests[2].results[callID(1)])
	}
	if agents := p.mesh("agents", "list", "--json"); strings.Contains(agents, "copilot") {
		t.Errorf("a session is still live: %s", agents)
	}
	if _, lastTime, _ := strings.Cut(p.mesh("brief"), "Last time"); !strings.Contains(lastTime, "bucket.go") {
		t.Errorf("the subagent's edit is not the session's: %q", lastTime)
	}
}

func TestCopilotHasTheBriefAfterACompaction(t *testing.T) {
	const summaryRequest, summary = "create a detailed summary of the conversation", "has been summarized to free up context"
	h := copilot()
	h.dialect = copilotTools{chatAPI: h.dialect.(chatAPI), fullAt: callID(2)}
	p := newProject(t, h)
	p.mesh("task", "add", title)

	// It asks for the summary beside the turn, which goes on until that has replaced the start.
	work := step{lazy: func(r request) step {
		if strings.Contains(r.body, summaryRequest) || strings.Contains(r.body, summary) {
			return endTurn()
		}
		return shell("sleep 0.2")
	}}
	requests := p.model.play(h.dialect, slices.Repeat([]step{work}, 40), func() { p.prompt(h, "hello") })
	last := requests[len(requests)-1].body
	if !strings.Contains(last, summary) || strings.Count(last, title) != 1 {
		t.Errorf("of %d requests, the last has the summary: %t, and %d briefs", len(requests), strings.Contains(last, summary), strings.Count(last, title))
	}
}
