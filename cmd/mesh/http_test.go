package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mesh/cmd/internal/scratch"
)

// site is a running server, as a test calls it.
type site struct {
	*scratch.Server
	t *testing.T
}

// serve starts `mesh http`, or mesh with other args.
func serve(t *testing.T, w scratch.World, args ...string) site {
	t.Helper()
	if len(args) == 0 {
		args = []string{"http", "--port", "0"}
	}
	server, err := w.Serve(args...)
	check(t, err)
	t.Cleanup(func() { check(t, server.Close()) })
	return site{server, t}
}

// want makes a request, and checks the reply's status and that its body holds a text.
func (s site) want(status int, part, route, body string, headers ...string) scratch.Reply {
	s.t.Helper()
	reply, err := s.Ask(s.t.Context(), route, body, headers...)
	check(s.t, err)
	if reply.Status != status || !strings.Contains(reply.Body, part) {
		s.t.Errorf("%s %.80s %v: want %d with %s, got %d with %.500s", route, body, headers, status, part, reply.Status, reply.Body)
	}
	return reply
}

// fails is want for the body that every failure of the API has.
func (s site) fails(status int, part, route, body string, headers ...string) scratch.Reply {
	s.t.Helper()
	reply := s.want(status, part, route, body, headers...)
	if field(s.t, reply, "status") != "error" || field(s.t, reply, "error") == "" || reply.Header.Get("Content-Type") != "application/json" {
		s.t.Errorf("%s failed in another form: %v", route, reply)
	}
	return reply
}

func field(t *testing.T, reply scratch.Reply, name string) string {
	t.Helper()
	var fields map[string]any
	check(t, json.Unmarshal([]byte(reply.Body), &fields))
	text, _ := fields[name].(string)
	return text
}

func TestHTTPRoutes(t *testing.T) {
	w := newWorld(t)
	check(t, w.Commit("cart.go", "package shop\n\nfunc Total() int { return 0 }\n", "Start"))
	run(t, w, "mesh", "init", "--yes")
	s := serve(t, w)
	id := field(t, s.want(200, `"stored"`, "POST /learn", `{"content":"Redis <3 is the cache","tags":["a","b"]}`), "memory_id")
	for _, c := range []struct{ route, body, want string }{
		{"POST /recall", `{"query":"redis"}`, `Redis <3`},
		{"POST /recall?query=redis&n=1&tags=c&tags=b", ``, `"source_agent":"user"`},
		{"POST /recall?tags=c,d", `{"query":"redis","tags":["a"]}`, `"results":[]`},
		{"POST /update", `{"memory_id":"` + id + `","content":"Valkey is the cache"}`, `"updated"`},
		{"GET /memories/" + id, ``, `Redis <3`},
		{"POST /context", ``, `Valkey`},
		{"GET /inspect?limit=1", ``, `"total":1`},
		{"GET /patterns", ``, `"top_topics"`},
		{"GET /contradictions?resolved=true", ``, `"count":0`},
		{"POST /sync", `{}`, `"synchronized"`},
		{"POST /tasks", `{"title":"Ship it"}`, `"task-1"`},
		{"PATCH /tasks/task-1", `{"item_id":"task-9","status":"in_progress"}`, `"in_progress"`},
		{"GET /tasks", ``, `"count":1`},
		{"POST /tasks/task-1/complete", `{"summary":"Shipped"}`, `"completed"`},
		{"GET /tasks/task-1", ``, `"events"`},
		{"GET /log?since=1d", ``, `Shipped`},
		{"GET /brief", ``, `Valkey`},
		{"GET /code/lookup?symbol=Total", ``, `cart.go`},
		{"GET /code/search?query=total", ``, `cart.go`},
		{"GET /code/search?query=fix+the+total&scope=files", ``, `"path":"cart.go","why":"mentions total`},
		{"GET /code/impact?symbol=Total", ``, `Total`},
		{"GET /code/map", ``, `"namespace"`},
		{"GET /agents", ``, `"name":"shop"`},
		{"POST /mail/send", `{"recipient":"shop/codex","payload":"Hello"}`, `"sent"`},
		{"DELETE /memories/" + id, ``, `"deleted"`},
		{"GET /audit/events?action=task_create", ``, `"author":"user"`},
		{"GET /openapi.json", ``, `"/tasks/{item_id}/complete"`},
	} {
		s.want(200, c.want, c.route, c.body)
	}
	s.want(200, `"sender":"shop/user"`, "POST /mail/poll", "", "X-Mesh-Agent: codex")
}

func TestHTTPBadInput(t *testing.T) {
	w := newWorld(t)
	check(t, w.Commit("a.go", "package a\n", "Start"))
	run(t, w, "mesh", "init", "--yes")
	s := serve(t, w.With("MESH_ALLOWED_HOSTS=mesh.test, other.test"))
	huge := `{"content":"Small","padding":"` + strings.Repeat("x", 8<<20) + `"}`
	for _, route := range []string{"GET /inspect", "GET /openapi.json", "POST /mcp", "GET /nowhere"} {
		for _, header := range []string{"Authorization", "Authorization: Bearer wrong", "Authorization: Basic " + s.Token} {
			s.fails(401, "token", route, "", header)
		}
		s.fails(403, "Host", route, "", "Host: foreign.test")
		s.fails(403, "Origin", route, "", "Origin: http://foreign.test")
	}
	s.want(200, `"ok"`, "GET /health", "", "Authorization")
	s.fails(403, "Host", "GET /health", "", "Host: foreign.test")
	s.want(200, "", "GET /inspect", "", "Authorization", "X-Mesh-Token: "+s.Token, "Host: other.test:80", "Origin: http://other.test:80")
	s.fails(413, "1 MiB", "POST /learn", huge, "Transfer-Encoding: chunked")
	s.fails(413, "1 MiB", "POST /learn", huge)
	s.fails(413, "1 MiB", "POST /mcp", huge, "Expect: 100-continue")
	if allowed := s.fails(405, "PUT", "PUT /tasks", "").Header.Get("Allow"); allowed != "GET, POST" {
		t.Errorf("/tasks allows %q", allowed)
	}
	for _, c := range []struct {
		status            int
		route, body, want string
	}{
		{400, "POST /recall", ``, "query is required"},
		{400, "POST /recall", `{"query":"a","n":"many"}`, "n must be"},
		{400, "POST /recall", `{"n":1,"query":redis}`, `\"query\" is not valid JSON`},
		{400, "POST /recall", `["redis"]`, "one JSON object"},
		{400, "POST /learn", `{"content":"A fact","memory_type":"rumour"}`, "memory_type"},
		{400, "GET /tasks?limit=0", ``, "limit"},
		{400, "GET /tasks?limit=%zz", ``, "percent-encode"},
		{400, "GET /inspect?tag=caf%E9", ``, `\"tag\" is not valid UTF-8`},
		{400, "GET /inspect?namespace=../x", ``, "namespace"},
		{404, "GET /nowhere", ``, "openapi.json"},
		{404, "GET /tasks/task-9", ``, "task-9"},
		{404, "POST /update", `{"memory_id":"0123456789","content":"New"}`, "no memory"},
		{404, "POST /approve", `{"memory_id":"0123456789"}`, "no memory"},
		{404, "DELETE /memories/0123456789", ``, "no memory"},
		{404, "POST /contradictions/resolve", `{"contradiction_id":"0123456789"}`, "no conflict"},
		{404, "GET /code/lookup?symbol=Missing", ``, "no symbol"},
		{404, "POST /mail/fetch", `{"message_id":"0123456789"}`, "unknown message"},
		{405, "GET /mcp", ``, "POST"},
	} {
		s.fails(c.status, c.want, c.route, c.body)
	}
	s.want(200, `"total":0`, "GET /inspect", "")

	damaged := filepath.Join(w.Home, ".mesh", "projects", "damaged")
	check(t, os.MkdirAll(damaged, 0o700))
	check(t, os.WriteFile(filepath.Join(damaged, "mesh.db"), []byte(strings.Repeat("not a database ", 500)), 0o600))
	s.fails(500, "backup", "GET /inspect?namespace=damaged", "")
}

func TestHTTPRights(t *testing.T) {
	const asCodex = "X-Mesh-Agent: codex"
	w := newWorld(t).With("MESH_ENFORCE_AGENT_OWNERSHIP=1")
	person := serve(t, w)
	person.want(200, "stored", "POST /learn", `{"content":"My salary is under review","local_only":true}`)
	person.want(200, `"namespace":"blog"`, "POST /learn?namespace=blog", `{"content":"The blog runs on Hugo"}`)
	id := field(t, person.want(200, "stored", "POST /learn", `{"content":"Redis is the cache"}`), "memory_id")
	person.want(200, `"total":1`, "GET /inspect", "")
	person.want(200, "salary", "GET /inspect?include_private=true", "")

	agent := serve(t, w.With("CODEX_THREAD_ID=1"))
	for s, header := range map[site]string{person: asCodex, agent: "X-Mesh-Agent"} {
		s.want(200, `"total":1`, "GET /inspect?include_private=true", "", header)
		s.fails(403, "only a person", "POST /approve", `{"memory_id":"`+id+`"}`, header)
		s.fails(403, "belongs to user", "DELETE /memories/"+id, "", header)
		s.fails(403, "blog", "GET /inspect?namespace=blog", "", header)
		s.want(200, `"created_by":"codex"`, "POST /tasks", `{"title":"Ship it"}`, header)
	}
	person.fails(403, "only a person", "POST /approve", `{"memory_id":"`+id+`"}`, "X-Mesh-Agent: user")
	agent.want(200, "", "GET /inspect", "", asCodex)
	agent.fails(403, "another agent", "GET /inspect", "", "X-Mesh-Agent: claude-code")
	serve(t, w.With("MESH_READ_ONLY=1")).fails(403, "read-only", "POST /learn", `{"content":"A fact"}`)
}
