package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"mesh/cmd/internal/scratch"
)

const noProject = `"warnings":["Mesh found no project`

// dialFromHome starts the server outside any project, as editors do, for a client of that name.
func dialFromHome(t *testing.T, w scratch.World, name, capabilities string) wire {
	t.Helper()
	server := w.Command("mesh", "server")
	server.Dir = w.Home
	client := dial(t, server)
	client.ask(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":` +
		capabilities + `,"clientInfo":{"name":"` + name + `","version":"1"}}}`)
	return client
}

func runHook(t *testing.T, w scratch.World, host, event, payload string) string {
	t.Helper()
	hook := w.Command("mesh", "hook", host, event)
	hook.Dir = w.Home
	hook.Stdin = strings.NewReader(payload)
	out, err := hook.Output()
	check(t, err)
	return string(out)
}

func TestACallInNoProjectSaysSo(t *testing.T) {
	client := dialFromHome(t, newWorld(t), "claude-ai", "{}")
	for _, c := range []struct {
		tool, arguments string
		warns           bool
	}{
		{"mesh_recall", `{"query":"port"}`, true},
		{"mesh_recall", `{"query":"port"}`, false},
		{"mesh_learn", `{"content":"The port is 7040"}`, true},
		{"mesh_learn", `{"content":"Answer briefly","pinned":true}`, true}, // which has a warning of its own
		{"mesh_task_create", `{"title":"Move the port"}`, true},
		{"mesh_learn", `{"content":"Use British spelling","namespace":"shared"}`, false},
	} {
		got := client.ask(toolCall(c.tool, c.arguments))
		wantReply(t, got, false, `"namespace":"shared"`)
		if text := string(got.Result); strings.Contains(text, "found no project") != c.warns || strings.Count(text, "warnings") > 1 {
			t.Errorf("%s %s gave %s", c.tool, c.arguments, text)
		}
	}
}

func TestTheWarningOfNoProjectAdvisesOnlyAnArgumentThatTheToolLists(t *testing.T) {
	client := dialFromHome(t, newWorld(t), "claude-ai", "{}")
	wantReply(t, client.ask(toolCall("mesh_learn", `{"content":"The port is 7040"}`)), false, noProject, "with `namespace`")
	wantReply(t, client.ask(toolCall("mesh_task_create", `{"title":"Move the port"}`)), false, noProject, "in a shell")
	wantReply(t, client.ask(toolCall("mesh_task_complete", `{"item_id":"task-3","summary":"Done"}`)), true, noProject, "in a shell")
}

func TestCursorsFoldersSelectTheProject(t *testing.T) {
	w := newWorld(t)
	learn := toolCall("mesh_learn", `{"content":"A fact"}`)

	client := dialFromHome(t, w, "cursor-vscode", `{"roots":{}}`)
	request := client.ask(learn)
	wantReply(t, client.ask(`{"jsonrpc":"2.0","id":`+string(request.ID)+`,"result":{"roots":[{"uri":"`+w.Repo+`"}]}}`), false, `"namespace":"shop-`)

	w = w.With("WORKSPACE_FOLDER_PATHS=" + w.Home + "," + w.Repo)
	wantReply(t, dialFromHome(t, w, "cursor-vscode", "{}").ask(learn), false, `"namespace":"shop-`)
	wantReply(t, dialFromHome(t, w, "zed", "{}").ask(learn), false, noProject)
}

func TestASessionlessClientIsAskedForItsRoots(t *testing.T) {
	w := newWorld(t)
	call := func(capabilities, more string) string {
		return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"mesh_learn","arguments":{"content":"A fact"},` + more +
			`"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":` + capabilities +
			`,"io.modelcontextprotocol/clientInfo":{"name":"claude-code","version":"2"}}}}`
	}
	const hasRoots = `{"roots":{"listChanged":true}}`
	server := w.Command("mesh", "server")
	server.Dir = w.Home
	client := dial(t, server)

	var asked struct {
		ResultType, RequestState string
		InputRequests            map[string]struct{ Method string }
	}
	check(t, json.Unmarshal(client.ask(call(hasRoots, "")).Result, &asked))
	if asked.ResultType != "input_required" || asked.InputRequests["roots"].Method != "roots/list" {
		t.Fatalf("the server did not ask for the roots: %+v", asked)
	}
	state := `"requestState":"` + asked.RequestState + `",`
	answer := `"inputResponses":{"roots":{"roots":[{"uri":"file://` + w.Repo + `"}]}},`
	wantReply(t, client.ask(call(hasRoots, state+answer)), false, `"namespace":"shop-`, `"stored"`)
	wantReply(t, client.ask(call(hasRoots, state)), false, noProject)
	wantReply(t, client.ask(call("{}", "")), false, noProject)
	wantReply(t, dial(t, w.Command("mesh", "server")).ask(call(hasRoots, "")), false, `"namespace":"shop-`)
}

func TestTheBriefsSessionSelectsTheProject(t *testing.T) {
	w := newWorld(t)
	run(t, w, "mesh", "init", "--yes", "--no-watch", "--agents", "antigravity")
	run(t, w, "mesh", "add", "The port is 7040")
	brief := runHook(t, w, "antigravity", "session-start", `{"conversationId":"c1","workspacePaths":["`+w.Repo+`"]}`)
	_, session, _ := strings.Cut(brief, "Session: ")
	session, _, _ = strings.Cut(session, `\n`)

	client := dialFromHome(t, w, "antigravity-client", "{}")
	wantReply(t, client.ask(toolCall("mesh_learn", `{"content":"A fact","session":"`+session+`"}`)), false, `"namespace":"shop-`)
	wantReply(t, client.ask(toolCall("mesh_learn", `{"content":"A fact","session":"unknown"}`)), false, noProject)

	blog := filepath.Join(filepath.Dir(w.Repo), "blog")
	run(t, w, "git", "init", "--quiet", blog)
	client = dialFromHome(t, w.With("WORKSPACE_FOLDER_PATHS="+blog+","+w.Repo), "cursor-vscode", "{}")
	wantReply(t, client.ask(toolCall("mesh_learn", `{"content":"Another","session":"`+session+`"}`)), false, `"namespace":"shop-`)
}

// Cline's extension has one server for every window, and gives its hooks each argument as a string.
func TestClinesHookSaysWhereACallComesFrom(t *testing.T) {
	w := newWorld(t)
	run(t, w, "mesh", "init", "--yes", "--no-watch", "--agents", "cline")
	blog := filepath.Join(filepath.Dir(w.Repo), "blog")
	run(t, w, "git", "init", "--quiet", blog)
	announce := func(dir, content string) {
		runHook(t, w, "cline", "pre-tool", `{"clineVersion":"4.0.0","hookName":"PreToolUse","taskId":"conv_1","workspaceRoots":["`+dir+`"],`+
			`"preToolUse":{"toolName":"mesh__mesh_learn","parameters":{"tags":"[\"a\",\"b\"]","confidence":"0.9","content":"`+content+`"}}}`)
	}
	announce(w.Repo, "Prices are <net>")
	announce(blog, "Posts are drafts")
	learn := func(content string) string {
		return toolCall("mesh_learn", `{"content":"`+content+`","tags":["a","b"],"confidence":0.9}`)
	}
	client := dialFromHome(t, w, "Cline", "{}")
	wantReply(t, client.ask(learn("Prices are <net>")), false, `"namespace":"shop-`)
	wantReply(t, client.ask(learn("Posts are drafts")), false, `"namespace":"blog-`)
	wantReply(t, client.ask(learn("Posts are drafts")), false, noProject)

	announce(w.Repo, "Tests run nightly")
	announce(blog, "Tests run nightly")
	for range 2 {
		wantReply(t, client.ask(learn("Tests run nightly")), true, "two projects made this very call")
	}
}

// VS Code has no hook for a session's end.
func TestVSCodesSessionsEndWithItsServer(t *testing.T) {
	w := newWorld(t)
	run(t, w, "mesh", "init", "--yes", "--no-watch", "--agents", "vscode")
	run(t, w, "mesh", "task", "add", "Move the port")
	runHook(t, w, "copilot", "session-start", `{"session_id":"chat","source":"new","cwd":"`+w.Repo+`"}`)

	agent, err := w.Connect(t.Context(), "Visual Studio Code")
	check(t, err)
	start := json.RawMessage(`{"item_id":"task-1","status":"in_progress","session":"chat"}`)
	check(t, agent.Call(t.Context(), "mesh_task_update", start, nil))
	isLive := func() (listed, claims bool) {
		return strings.Contains(run(t, w, "mesh", "agents", "list", "--json"), "copilot"),
			strings.Contains(run(t, w, "mesh", "task", "show", "task-1", "--json"), "claimed_by")
	}
	if listed, claims := isLive(); !listed || !claims {
		t.Errorf("while its server runs, it is listed: %t, and has its claim: %t", listed, claims)
	}
	check(t, agent.Close())
	if listed, claims := isLive(); listed || claims {
		t.Errorf("after its server, it is listed: %t, and has its claim: %t", listed, claims)
	}
}
