package main

import (
	"fmt"
	"strings"
	"testing"
)

// initialize starts a session at /mcp, and returns the header that names it.
func (s site) initialize(client string) string {
	s.t.Helper()
	hello := `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":%q,"version":"1"}}}`
	return "Mcp-Session-Id: " + s.want(200, "mesh_recall", "POST /mcp", fmt.Sprintf(hello, client)).Header.Get("Mcp-Session-Id")
}

func TestHTTPClientsOfMCPAreSessionsOfTheirOwn(t *testing.T) {
	w := newWorld(t)
	run(t, w, "mesh", "init", "--yes")
	run(t, w, "mesh", "task", "add", "Ship it")
	s := serve(t, w.With("CLAUDE_CODE_SESSION_ID=of-the-server"))
	first, second := s.initialize("claude-code"), s.initialize("claude-code")
	start := toolCall("mesh_task_update", `{"item_id":"task-1","status":"in_progress"}`)
	s.want(200, "updated", "POST /mcp", start, first)
	s.want(200, "claimed by claude-code", "POST /mcp", start, second)
	sessions := func() int { return strings.Count(s.want(200, "", "GET /agents", "").Body, `"host":"claude-code"`) }
	before := sessions()
	s.want(200, "", "DELETE /mcp", "", first)
	if after := sessions(); before != 2 || after != 1 {
		t.Errorf("there were %d sessions, and %d after one had left", before, after)
	}
	s.want(404, "", "POST /mcp", start, first)
	s.want(200, "updated", "POST /mcp", start, second)
	s.want(200, "only a person", "POST /mcp", toolCall("mesh_approve", `{"memory_id":"01234567"}`), s.initialize("user"))
	s.want(200, "not found", "POST /mcp", toolCall("audit_events", `{}`), second)
}

func TestHTTPSessionsOfVanishedClientsDoNotPileUp(t *testing.T) {
	s := serve(t, newWorld(t))
	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	active, vanished := s.initialize("codex"), s.initialize("codex")
	for range 6 {
		for range 100 {
			s.initialize("codex")
		}
		s.want(200, "result", "POST /mcp", ping, active)
	}
	s.want(404, "", "POST /mcp", ping, vanished)
}

func TestHTTPServesMCPWithoutASession(t *testing.T) {
	w := newWorld(t)
	serve(t, w).want(200, "stored", "POST /mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"mesh_learn","arguments":{"content":"A fact"},"_meta":{
		"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},
		"io.modelcontextprotocol/clientInfo":{"name":"opencode","version":"1"}}}}`,
		"Mcp-Protocol-Version: 2026-07-28", "Mcp-Method: tools/call", "Mcp-Name: mesh_learn")
	if out := run(t, w, "mesh", "inspect"); !strings.Contains(out, "· opencode ·") {
		t.Errorf("the client is not the author: %s", out)
	}
}
