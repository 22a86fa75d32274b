package main

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mesh/cmd/internal/scratch"
)

func wantRefusal(t *testing.T, w scratch.World, part string, args ...string) {
	t.Helper()
	if _, err := w.Run("mesh", args...); err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("want an error with %q, got %v", part, err)
	}
}

func wantPrivate(t *testing.T, path string) {
	t.Helper()
	info, err := os.Stat(path)
	if check(t, err); info.Mode().Perm() != 0o600 {
		t.Errorf("%s has the mode %v", path, info.Mode())
	}
}

func (s site) port() string { return s.Address[strings.LastIndexByte(s.Address, ':')+1:] }

func TestHTTPToken(t *testing.T) {
	w := newWorld(t)
	file := filepath.Join(w.Home, ".mesh", "auth_token")
	check(t, os.Mkdir(filepath.Dir(file), 0o700))
	check(t, os.WriteFile(file, []byte("left-by-python\n"), 0o644))
	s := serve(t, w)
	wantPrivate(t, file)
	s.want(200, "", "GET /inspect", "", "Authorization: bearer left-by-python")

	wantRefusal(t, w.With("CLAUDECODE=1"), "ask the user", "http", "token")
	rotated := strings.TrimSpace(run(t, w, "mesh", "http", "token", "--rotate"))
	wantPrivate(t, file)
	s.fails(401, "", "GET /inspect", "")
	s.want(200, "", "GET /inspect", "", "X-Mesh-Token: "+rotated)

	check(t, os.WriteFile(file, nil, 0o600))
	s.fails(401, "", "GET /inspect", "", "Authorization: Bearer ")
}

func TestHTTPListening(t *testing.T) {
	w := newWorld(t)
	wantRefusal(t, w, "MESH_ALLOWED_HOSTS", "http", "--host", "0.0.0.0", "--port", "0")
	wantRefusal(t, w, "is in use", "http", "--port", serve(t, w).port())

	check(t, os.WriteFile(filepath.Join(w.Home, ".mesh", "config.toml"), []byte(`allowed_hosts = ["a.test", "b.test"]`), 0o600))
	serve(t, w).want(200, "", "GET /health", "", "Host: a.test")
	both := serve(t, w.With("MESH_ALLOWED_HOSTS=b.test,c.test"))
	for host, status := range map[string]int{"a.test": 403, "b.test": 200, "c.test": 403} {
		both.want(status, "", "GET /health", "", "Host: "+host)
	}
}

func TestHTTPSocket(t *testing.T) {
	w := newWorld(t)
	socket := filepath.Join(t.TempDir(), "s")
	check(t, os.WriteFile(socket, nil, 0o600))
	wantRefusal(t, w, "not a socket", "http", "--socket", socket)
	check(t, os.Remove(socket))

	first := serve(t, w, "http", "--socket", socket)
	wantPrivate(t, socket)
	wantRefusal(t, w, "is in use", "http", "--socket", socket)
	first.fails(401, "", "GET /inspect", "", "Authorization")
	check(t, first.Cmd.Process.Kill())
	_ = first.Cmd.Wait() // it reports the kill

	second := serve(t, w, "http", "--socket", socket)
	second.want(200, `"total":0`, "GET /inspect", "")
	check(t, second.Close())
	if _, err := os.Stat(socket); err == nil {
		t.Error("the socket was left behind")
	}
}

// begin sends a request's head, and returns once the server reads its body.
func (s site) begin(route string, length int, headers ...string) (net.Conn, *bufio.Reader) {
	s.t.Helper()
	connection, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
	check(s.t, err)
	s.t.Cleanup(func() { connection.Close() })
	headers = append(headers, "Host: localhost", "Expect: 100-continue", "Content-Type: application/json", "X-Mesh-Token: "+s.Token)
	fmt.Fprintf(connection, "%s HTTP/1.1\r\nContent-Length: %d\r\n%s\r\n\r\n", route, length, strings.Join(headers, "\r\n"))
	replies := bufio.NewReader(connection)
	for _, want := range []string{"HTTP/1.1 100 Continue\r\n", "\r\n"} {
		if line, err := replies.ReadString('\n'); line != want {
			s.t.Fatalf("%s was answered with %q (%v)", route, line, err)
		}
	}
	return connection, replies
}

// until repeats a request until its reply has a status and a text, for less time than a poll may wait.
func (s site) until(status int, part, route string) {
	s.t.Helper()
	for end := time.Now().Add(25 * time.Second); time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
		if reply, err := s.Ask(s.t.Context(), route, ""); err == nil && reply.Status == status && strings.Contains(reply.Body, part) {
			return
		}
	}
	s.t.Fatalf("%s never gave %d with %s", route, status, part)
}

const longPoll = `{"action":"poll","wait_ms":30000}`

func TestHTTPDroppedConnections(t *testing.T) {
	w := newWorld(t)
	run(t, w, "mesh", "init", "--yes")
	s := serve(t, w)
	const whole, half = `{"content":"Sent just before the end"}`, `{"content":"Cut short"}`
	for body, length := range map[string]int{whole: len(whole), half: len(half) + 1} {
		connection, _ := s.begin("POST /learn", length)
		fmt.Fprint(connection, body)
		connection.Close()
	}
	s.until(200, "Sent just before the end", "GET /inspect")
	s.want(200, `"total":1`, "GET /inspect", "")

	s = serve(t, w)
	poll, _ := s.begin("POST /mail/poll", len(longPoll))
	fmt.Fprint(poll, longPoll)
	for range 255 {
		s.begin("POST /learn", 1)
	}
	if s.fails(503, "try again", "GET /inspect", "").Header.Get("Retry-After") == "" {
		t.Error("a busy server does not say when to come back")
	}
	s.want(200, "ok", "GET /health", "")
	poll.Close()
	s.until(200, "", "GET /inspect")
}

func TestHTTPShutdownAnswersCallsUnderWay(t *testing.T) {
	w := newWorld(t)
	run(t, w, "mesh", "init", "--yes")
	s := serve(t, w)
	var replies []*bufio.Reader
	for route, body := range map[string]string{"POST /mail/poll": longPoll, "POST /mcp": toolCall("mesh_message", longPoll)} {
		connection, reply := s.begin(route, len(body), s.initialize("codex"))
		fmt.Fprint(connection, body)
		replies = append(replies, reply)
	}
	check(t, s.Close())
	for _, reply := range replies {
		if text, _ := reply.ReadString(0); !strings.Contains(text, "next_cursor") {
			t.Errorf("a poll ended with %q", text)
		}
	}
}

func TestSidecarServesHTTP(t *testing.T) {
	w := newWorld(t)
	run(t, w, "mesh", "init", "--yes")
	s := serve(t, w, "daemon", "--port", "0")
	s.want(200, "stored", "POST /learn", `{"content":"Redis is the cache"}`)
	for !strings.Contains(run(t, w, "mesh", "watch", "status"), "process") {
		time.Sleep(10 * time.Millisecond)
	}
	wantRefusal(t, w, "runs already", "watch", "--port", "0")
	wantRefusal(t, w, "runs already", "watch", "start", "--port", "0")
	run(t, w, "mesh", "watch", "stop")
	check(t, s.Cmd.Wait())

	wantRefusal(t, w, "is in use", "watch", "start", "--port", serve(t, w).port())
	address, _, _ := strings.Cut(run(t, w, "mesh", "watch", "start", "--port", "0", "--idle-timeout", "1m"), "\n")
	defer run(t, w, "mesh", "watch", "stop")
	site{w.Reach(address), t}.want(200, "Redis", "GET /inspect", "")
}
