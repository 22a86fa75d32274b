package mcp

import (
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"mesh/engine"
	"mesh/engine/caller"
	"mesh/engine/project"
)

func TestWhoIsCalling(t *testing.T) {
	named := map[string]any{"sessionId": "abc", "io.modelcontextprotocol/clientInfo": map[string]any{"name": "zed", "version": "1"}}
	for _, c := range []struct {
		name, agentID          string
		meta                   map[string]any
		wantAgent, wantSession string
	}{
		{name: "the request names the client", meta: named, wantAgent: "zed", wantSession: caller.Handle("abc")},
		{name: "the user's setting wins", agentID: "reviewer", meta: named, wantAgent: "reviewer", wantSession: caller.Handle("abc")},
		{name: "an id that is no string", agentID: "reviewer", meta: map[string]any{"sessionId": 7}, wantAgent: "reviewer"},
	} {
		e := &engine.Engine{}
		e.Settings.AgentID = c.agentID
		process := Process{Dir: "/shop", Namespace: "shop", Getenv: func(string) string { return "" }}
		who := &identity{engine: e, process: process, session: "own"}
		who.projectDirs.Store("/shop", true)
		var request mcp.CallToolRequest
		request.Params.Meta = &mcp.Meta{AdditionalFields: c.meta}

		want := caller.Caller{Agent: c.wantAgent, Session: c.wantSession, Process: "own", Namespace: "shop", Dir: "/shop"}
		got, err := who.caller(t.Context(), request, project.Writes)
		if err != nil || got != want {
			t.Errorf("%s: got %+v, %v; want %+v", c.name, got, err, want)
		}
	}
}

func TestActivityIsNotedOnceInAnInterval(t *testing.T) {
	for secondsAgo, want := range map[int64]int{10: 0, activityInterval: 1, -3600: 1} {
		noted := 0
		who := &identity{process: Process{Active: func(string) { noted++ }}}
		who.lastActive.Store(time.Now().Unix() - secondsAgo)
		who.noteActivity("/shop")
		who.noteActivity("/shop")
		if noted != want {
			t.Errorf("last noted %d s ago: noted %d times, want %d", secondsAgo, noted, want)
		}
	}
}
