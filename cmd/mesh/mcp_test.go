package main

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mesh/cmd/internal/scratch"
)

// wire is a client that writes its own JSON-RPC.
type wire struct {
	t      *testing.T
	stdin  io.WriteCloser
	stdout *bufio.Reader
}

type message struct {
	ID     json.RawMessage
	Method string
	Result json.RawMessage
	Error  *struct{ Code int }
}

func dial(t *testing.T, server *exec.Cmd) wire {
	t.Helper()
	stdin, err := server.StdinPipe()
	check(t, err)
	stdout, err := server.StdoutPipe()
	check(t, err)
	check(t, server.Start())
	t.Cleanup(func() {
		stdin.Close()
		check(t, server.Wait())
	})
	return wire{t, stdin, bufio.NewReader(stdout)}
}

func (c wire) send(line string) {
	c.t.Helper()
	_, err := io.WriteString(c.stdin, strings.TrimSpace(line)+"\n")
	check(c.t, err)
}

func (c wire) receive() (m message) {
	c.t.Helper()
	line, err := c.stdout.ReadBytes('\n')
	check(c.t, err)
	check(c.t, json.Unmarshal(line, &m))
	return m
}

func (c wire) ask(line string) message {
	c.t.Helper()
	c.send(line)
	return c.receive()
}

func (c wire) greet(capabilities string) wire {
	c.t.Helper()
	c.ask(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":` +
		capabilities + `,"clientInfo":{"name":"opencode","version":"1"}}}`)
	c.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return c
}

func toolCall(name, arguments string) string {
	return `{"jsonrpc":"2.0","id":"call","method":"tools/call","params":{"name":"` + name + `","arguments":` + arguments + `}}`
}

// wantReply checks the form of a tool's reply, and that its text holds each of the parts.
func wantReply(t *testing.T, m message, isError bool, parts ...string) {
	t.Helper()
	var result struct {
		Content           []struct{ Type, Text string }
		StructuredContent json.RawMessage
		IsError           bool
	}
	check(t, json.Unmarshal(m.Result, &result))
	if len(result.Content) != 1 || result.StructuredContent != nil || result.IsError != isError || !json.Valid([]byte(result.Content[0].Text)) {
		t.Fatalf("want one block of JSON with isError %t, got %s", isError, m.Result)
	}
	for _, part := range parts {
		if !strings.Contains(result.Content[0].Text, part) {
			t.Errorf("the reply lacks %s: %s", part, result.Content[0].Text)
		}
	}
}

type tool struct {
	Name, Description string
	Annotations       json.RawMessage
	InputSchema       struct {
		Type       string
		Required   []string
		Properties map[string]struct {
			Type  string
			Items struct{ Type string }
		}
	}
}

func TestToolsAreFlatAndAnnotated(t *testing.T) {
	world := newWorld(t)
	list := func() []byte {
		return dial(t, world.Command("mesh", "server")).greet("{}").ask(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`).Result
	}
	listed := list()
	check(t, world.Commit(".mesh.toml", "[mcp]\ntoolsets = [\"core\"]\n", "Offer fewer tools"))
	if core := list(); len(listed) > 10_240 || len(core) > 7_500 || strings.Contains(string(core), "mesh_lookup") {
		t.Errorf("tools/list has %d bytes, and for the core alone: %s", len(listed), core)
	}
	for _, keyword := range []string{"$ref", "$defs", "anyOf", "oneOf", "allOf", "outputSchema"} {
		if strings.Contains(string(listed), `"`+keyword+`"`) {
			t.Errorf("a schema uses %s, which some hosts refuse", keyword)
		}
	}
	var result struct{ Tools []tool }
	check(t, json.Unmarshal(listed, &result))
	hints := map[string]string{}
	for _, tool := range result.Tools {
		schema := tool.InputSchema
		if !strings.HasPrefix(tool.Name, "mesh_") || tool.Description == "" || schema.Type != "object" {
			t.Fatalf("a tool is not whole: %+v", tool)
		}
		hints[tool.Name] = string(tool.Annotations)
		for name, p := range schema.Properties {
			if flat := slices.Contains([]string{"string", "integer", "number", "boolean"}, p.Type) || p.Type == "array" && p.Items.Type == "string"; !flat || name == "" {
				t.Errorf("%s: %q is not flat: %+v", tool.Name, name, p)
			}
		}
		for _, name := range schema.Required {
			if _, described := schema.Properties[name]; !described {
				t.Errorf("%s requires %q, which it does not describe", tool.Name, name)
			}
		}
	}
	for name, want := range map[string]string{
		"mesh_recall": `{"readOnlyHint":true}`,
		"mesh_learn":  `{"destructiveHint":false,"openWorldHint":false}`,
		"mesh_forget": `{"destructiveHint":true,"openWorldHint":false}`,
	} {
		if hints[name] != want {
			t.Errorf("%s has the hints %s, want %s", name, hints[name], want)
		}
	}
}

func TestPrivateRowsAreOfferedOnlyWhereAgentsMayReadThem(t *testing.T) {
	world := newWorld(t)
	for setting, want := range map[string]bool{"0": false, "1": true} {
		server := world.Command("mesh", "server")
		server.Env = append(server.Env, "MESH_MCP_INCLUDE_PRIVATE="+setting)
		listed := dial(t, server).greet("{}").ask(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`).Result
		if strings.Contains(string(listed), "include_private") != want {
			t.Errorf("with the setting %s, the tools are %s", setting, listed)
		}
	}
}

func TestArguments(t *testing.T) {
	client := dial(t, newWorld(t).Command("mesh", "mcp")).greet("{}")
	for _, c := range []struct {
		tool, arguments string
		isError         bool
		want            string
	}{
		{"mesh_learn", `{"content":"Redis is the cache","tags":"a,b","confidence":"0.9","pinned":"true","mood":"fine"}`, false, `"stored"`},
		{"mesh_learn", `{"content":"Redis <3 & more","tags":"[\"c\"]","memory_type":"Decision","ttl_days":null}`, false, `"stored"`},
		{"mesh_recall", `{"query":"redis","n":"5","tags":"b"}`, false, `"tags":["a","b"]`},
		{"mesh_recall", `{"query":"redis","n":5.0,"tags":["c"],"min_confidence":""}`, false, `Redis <3 & more`},
		{"mesh_recall", `{"query":5432}`, false, `"results":[]`},
		{"mesh_task_list", `null`, false, `"items":[]`},
		{"mesh_recall", `{}`, true, `{"status":"error","error":"query is required"}`},
		{"mesh_recall", `{"query":"redis","n":"many"}`, true, "n must be of type integer"},
		{"mesh_recall", `{"query":{"text":"redis"}}`, true, "query must be of type string"},
		{"mesh_learn", "{\"content\":\"caf\xe9\"}", true, "UTF-8"},
		{"mesh_learn", `{"content":"` + strings.Repeat("x", 16385) + `"}`, true, "16384"},
		{"mesh_learn", `{"content":"Small","padding":"` + strings.Repeat("x", 1<<20) + `"}`, true, "1 MiB"},
		{"mesh_inspect", `{}`, false, `"total":2`},
	} {
		wantReply(t, client.ask(toolCall(c.tool, c.arguments)), c.isError, c.want)
	}
}

func TestBadMessagesLeaveTheServerRunning(t *testing.T) {
	client := dial(t, newWorld(t).Command("mesh", "server")).greet("{}")
	for _, line := range []string{`not JSON`, `{"jsonrpc":"2.0","id":1,"method":"no/such"}`, toolCall("mesh_no_such", "{}")} {
		if m := client.ask(line); m.Error == nil {
			t.Errorf("%s was answered with %s", line, m.Result)
		}
	}
	wantReply(t, client.ask(toolCall("mesh_inspect", "{}")), false)
}

// The files hold what real hosts sent. Their tool calls were meant for another server, so each is made a mesh_learn.
func TestRealHostsMessages(t *testing.T) {
	w := newWorld(t)
	for _, host := range []string{"claude-code", "codex", "copilot", "gemini-cli", "opencode"} {
		recorded, err := os.ReadFile(filepath.Join("testdata", "clients", host+".jsonl"))
		check(t, err)
		client := dial(t, w.Command("mesh", "server"))
		for line := range strings.Lines(string(recorded)) {
			var sent message
			check(t, json.Unmarshal([]byte(line), &sent))
			switch {
			case sent.Method == "" || sent.ID == nil:
				client.send(line)
			case sent.Method == "tools/call":
				wantReply(t, client.ask(asLearn(t, line, "A fact from "+host)), false)
			default:
				if got := client.ask(line); got.Error != nil || string(got.ID) != string(sent.ID) {
					t.Errorf("%s: %s was answered with %+v", host, sent.Method, got)
				}
			}
		}
		if out := run(t, w, "mesh", "inspect", "--limit", "1"); !strings.Contains(out, "A fact from "+host) || !strings.Contains(out, "· "+host+" ·") {
			t.Errorf("%s is not named as the author: %s", host, out)
		}
	}
}

func asLearn(t *testing.T, line, content string) string {
	t.Helper()
	var request map[string]any
	check(t, json.Unmarshal([]byte(line), &request))
	params := request["params"].(map[string]any)
	params["name"], params["arguments"] = "mesh_learn", map[string]string{"content": content}
	changed, err := json.Marshal(request)
	check(t, err)
	return string(changed)
}

func TestRootsSelectTheProject(t *testing.T) {
	w := newWorld(t)
	other := filepath.Join(filepath.Dir(w.Repo), "my blog")
	run(t, w, "git", "init", "--quiet", other)
	server := w.Command("mesh", "server")
	server.Dir = w.Home
	client := dial(t, server).greet(`{"roots":{"listChanged":true}}`)
	for _, c := range []struct{ roots, want string }{
		{`{"uri":"file:///no/such/folder"},{"uri":"file://` + w.Repo + `"}`, `"namespace":"shop-`},
		{`{"uri":"file://` + strings.ReplaceAll(other, " ", "%20") + `"}`, `"namespace":"my-blog-`},
		{``, `"namespace":"shared"`},
	} {
		request := client.ask(toolCall("mesh_learn", `{"content":"A fact"}`))
		if request.Method != "roots/list" {
			t.Fatalf("the server did not ask for the roots: %s", request.Result)
		}
		wantReply(t, client.ask(`{"jsonrpc":"2.0","id":`+string(request.ID)+`,"result":{"roots":[`+c.roots+`]}}`), false, c.want)
		client.send(`{"jsonrpc":"2.0","method":"notifications/roots/list_changed"}`)
	}
}

func TestCallIsAnsweredThoughStdinCloses(t *testing.T) {
	w := newWorld(t)
	client := dial(t, underName(t, w, "mesh-server")).greet("{}")
	client.send(toolCall("mesh_learn", `{"content":"Sent just before the end"}`))
	check(t, client.stdin.Close())
	wantReply(t, client.receive(), false, `"stored"`)
	if out := run(t, w, "mesh", "inspect"); !strings.Contains(out, "Sent just before the end") {
		t.Errorf("the memory is lost: %q", out)
	}
}

func underName(t *testing.T, w scratch.World, name string) *exec.Cmd {
	t.Helper()
	link := filepath.Join(t.TempDir(), name)
	check(t, os.Symlink(binary, link))
	return w.Command(link)
}
