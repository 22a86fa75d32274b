//go:build hosts

package hosttest

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"mesh/cmd/internal/scratch"
)

const (
	news   = "The login route now returns 201"
	thanks = "Good, the form expects that now"
	notice = "Mesh has mail for this session"
)

// onMail is a step about the latest message that the model was told of.
func onMail(arguments string) step {
	return step{lazy: func(r request) step {
		id := "none"
		for _, match := range regexp.MustCompile(`([0-9a-f]{8}) from \w+/`).FindAllStringSubmatch(r.body, -1) {
			id = match[1]
		}
		return tool("mesh_message", arguments, id)
	}}
}

func ack() step { return onMail(`{"action":"ack","message_id":%q}`) }

// agent makes another repository in the same home, whose agent has a name and is in the group "shop".
func (p *project) agent(name string) *project {
	p.t.Helper()
	other := *p
	other.Repo += "-" + name
	_, err := p.Run("git", "clone", "--quiet", p.Repo, other.Repo)
	p.must(err)
	_, err = other.Run("git", "remote", "remove", "origin")
	p.must(err)
	other.mesh("init", "--yes", "--no-watch")
	other.mesh("agents", "add", "--name", name, "--group", "shop")
	return &other
}

func TestOneHostSendsAndAnotherRepliesAndAcknowledges(t *testing.T) {
	for _, pair := range [][2]host{{claudeCode(), codexCodeMode()}, {codexCodeMode(), claudeCode()}} {
		sender, receiver := pair[0], pair[1]
		t.Run(sender.name+" to "+receiver.name, func(t *testing.T) {
			p := beforeInit(t, sender, receiver)
			backend, frontend := p.agent("backend"), p.agent("frontend")

			first, results := backend.session(sender, tool("mesh_message", `{"action":"send","recipient":"frontend","payload":%q}`, news))
			var sent struct {
				ID string `json:"message_id"`
			}
			if p.decode(results[0], &sent); !strings.Contains(first.body, "Your address: backend/"+sender.id) {
				t.Error("the sender was not told its address")
			}

			first, results = frontend.session(receiver, onMail(`{"action":"send","reply_to":%q,"payload":"`+thanks+`"}`), ack())
			if !first.hasLine(sent.ID[:8]+" from backend/"+sender.id, news) {
				t.Errorf("the receiver was not sent the text; it was told %q", results)
			}
			if receipts := backend.mesh("message", "receipts", sent.ID); !regexp.MustCompile(`delivered +frontend/` + receiver.id + `\s(?s:.*) acknowledged +frontend/` + receiver.id).MatchString(receipts) {
				t.Errorf("the receipts are:\n%s", receipts)
			}

			// The sender ignores the reply, until its stop hook asks.
			requests := backend.ask(sender, "hello", endTurn(), ack())
			if !requests[0].hasLine(" from frontend/"+receiver.id, thanks) || strings.Contains(requests[0].body, notice) || !strings.Contains(requests[1].body, notice) {
				t.Error("the sender was not sent the reply, and then the notice")
			}
			if left := backend.mesh("message", "poll") + frontend.mesh("message", "poll"); left != "" {
				t.Errorf("still unread:\n%s", left)
			}
		})
	}
}

// Each turn brings the mail for the next, as a peer that always answers would.
func TestStopsEndThoughMailKeepsComing(t *testing.T) {
	const maxInterrupts = 5
	for _, h := range []host{claudeCode(), codexCodeMode(), geminiCLI(), copilot()} {
		t.Run(h.name, func(t *testing.T) {
			p := beforeInit(t, h).agent("backend")
			script := make([]step, 2*maxInterrupts)
			for i := range script {
				script[i].lazy = func(request) step { return sendAndEnd(t, p.World, i) }
			}
			requests := p.model.play(h.dialect, script, func() { p.prompt(h, "hello") })
			if len(requests) != 1+maxInterrupts || !strings.Contains(requests[1].body, notice) {
				t.Errorf("it took %d turns", len(requests))
			}
		})
	}
}

func sendAndEnd(t *testing.T, w scratch.World, n int) step {
	if _, err := w.Run("mesh", "message", "send", "backend", fmt.Sprint("Question ", n)); err != nil {
		t.Error(err)
	}
	return endTurn()
}

// Two things that need the hooks and the server to agree on who the session is.
func TestASessionKnowsItselfAndIsWarnedOfAnother(t *testing.T) {
	eachHost(t, func(t *testing.T, p *project, h host) {
		_, err := p.Feed(`{"session_id":"other","tool_name":"Edit","tool_input":{"file_path":"limit.go"}}`, "mesh", "hook", "cursor", "post-tool")
		p.must(err)
		arguments := `{"as":"limiter","session":"made up"}`
		if h.id == "copilot" { // its server has the session, and no hook corrects the model
			arguments = `{"as":"limiter"}`
		}
		requests := p.ask(h, "hello", tool("mesh_agents", "%s", arguments), create(p.Repo+"/limit.go"))
		_, session, _ := strings.Cut(requests[0].body, "Session: ")
		if listed := requests[1].results[callID(0)]; !strings.Contains(listed, `"session":"`+session[:10]+`","name":"limiter"`) {
			t.Errorf("the session %s was told %s", session[:10], listed)
		}
		if !requests[2].hasLine(`\n- limit.go: `, "by cursor session") || p.read("limit.go") != written {
			t.Errorf("the edit gave %s", requests[2].results[callID(1)])
		}
	})
}
