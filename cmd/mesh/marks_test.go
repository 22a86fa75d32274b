package main

import (
	"fmt"
	"html"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"mesh/cmd/internal/scratch"
)

const (
	staleFact    = "MaxTries is 5"
	doubtfulFact = "Greeting welcomes a guest politely"
	markedQuery  = "MaxTries Greeting"

	loginSource = "package shop\n\nconst MaxTries = %d\n\nfunc Greeting(guest string) string {\n\treturn %s + guest\n}\n"
)

// markedShop has a stale memory and one that needs a check, behind more new marks than a reply traces unasked.
type markedShop struct {
	t *testing.T
	scratch.World
	stale, doubtful string // ids
	round           int
}

const otherMarks = 9

func newMarkedShop(t *testing.T) *markedShop {
	s := &markedShop{t: t, World: newWorld(t)}
	s.write(5, `"Welcome, "`, 100)
	run(t, s.World, "git", "add", ".")
	run(t, s.World, "git", "commit", "--quiet", "-m", "Start")
	add := func(fact string) string { return strings.Fields(run(t, s.World, "mesh", "add", fact))[1] }
	s.stale = add(staleFact)
	s.doubtful = add(doubtfulFact)
	for i := range otherMarks {
		add(fmt.Sprintf("Quota%c is %d", 'A'+i, 100+i))
	}
	run(t, s.World, "git", "commit", "--quiet", "--allow-empty", "-m", "Be curt")
	return s
}

func (s *markedShop) write(tries int, greeting string, firstQuota int) {
	quotas := []byte("package shop\n")
	for i := range otherMarks {
		quotas = fmt.Appendf(quotas, "\nconst Quota%c = %d\n", 'A'+i, firstQuota+i)
	}
	check(s.t, os.WriteFile(filepath.Join(s.Repo, "quotas.go"), quotas, 0o600))
	check(s.t, os.WriteFile(filepath.Join(s.Repo, "login.go"), fmt.Appendf(nil, loginSource, tries, greeting), 0o600))
}

// change gives every mark a new state, so that the next reader has to reach and explain the verdicts itself.
func (s *markedShop) change() {
	s.round++
	s.write(10+s.round, fmt.Sprintf(`"<b>Next %d</b>"`, s.round), 200+s.round)
	run(s.t, s.World, "git", "commit", "--quiet", "--all", "--amend", "--no-edit")
}

// shows is what a surface must have of the two marks.
type shows struct{ stale, doubtful, lines bool }

func (s *markedShop) want(surface, text string, shown shows) {
	s.t.Helper()
	const commit = `[^\n]{0,80}\(commit \w{7}: Be curt\)`
	var patterns []string
	if shown.stale {
		patterns = append(patterns, fmt.Sprintf(`stale.{0,30}MaxTries in login.go is now %d`, 10+s.round)+commit)
	}
	if shown.stale && shown.lines {
		patterns = append(patterns, fmt.Sprintf(`(?s)- const MaxTries = 5.{1,40}\+ const MaxTries = %d`, 10+s.round))
	}
	if shown.doubtful {
		patterns = append(patterns, `(?is)needs.a?.?check.{0,400}Greeting in login.go`+commit)
	}
	if shown.doubtful && shown.lines {
		patterns = append(patterns, fmt.Sprintf(`\+ return .{1,20}Next %d`, s.round))
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?is)" + pattern).MatchString(text) {
			s.t.Errorf("%s lacks %s:\n%s", surface, pattern, text)
		}
	}
}

func TestEverySurfaceShowsBothMarks(t *testing.T) {
	s := newMarkedShop(t)
	all := shows{stale: true, doubtful: true, lines: true}

	for _, args := range [][]string{
		{"ask", markedQuery},
		{"inspect", "--limit", "20"},
		{"context", markedQuery, "--format", "markdown"},
		{"context", markedQuery, "--format", "plain"},
		{"context", markedQuery, "--format", "xml"},
		{"context", markedQuery, "--format", "json"},
		{"why", "login.go"},
		{"code", "lookup", "login.go"},
		{"code", "impact", "login.go"},
		{"code", "search", markedQuery},
	} {
		s.change()
		s.want(strings.Join(args, " "), run(t, s.World, "mesh", args...), all)
	}

	s.change()
	patterns := run(t, s.World, "mesh", "patterns")
	s.want("patterns", patterns, shows{doubtful: true, lines: true})
	wantEach(t, "patterns", patterns, "\nStale\n", fmt.Sprintf("MaxTries in login.go is now %d (commit", 10+s.round), "- const MaxTries = 5")
	s.change()
	wantEach(t, "status", run(t, s.World, "mesh", "status"), "10 stale, 1 to check")
	s.change()
	fresh := run(t, s.World, "mesh", "ask", markedQuery, "--no-stale")
	s.want("ask --no-stale", fresh, shows{doubtful: true, lines: true})
	wantNone(t, "ask --no-stale", fresh, staleFact)

	for event, payload := range map[string]string{
		"prompt":   `{"session_id":"s","prompt":"` + staleFact + ", and " + doubtfulFact + `"}`,
		"pre-tool": `{"session_id":"s","tool_name":"Edit","tool_input":{"file_path":"login.go"}}`,
	} {
		s.change()
		told, err := s.Feed(payload, "mesh", "hook", "claude-code", event)
		check(t, err)
		s.want(event, told, all)
		wantEach(t, event, told, "mesh_update")
	}

	s.checkTools(all)
	s.checkDashboard()
}

// checkTools calls over HTTP the operations that are also MCP's tools.
func (s *markedShop) checkTools(all shows) {
	api := serve(s.t, s.World)
	for route, body := range map[string]string{
		"POST /recall": `{"query":"` + markedQuery + `"}`,
		"GET /code/search?query=" + url.QueryEscape(markedQuery): "",
		"GET /code/lookup?symbol=login.go":                       "",
		"GET /code/impact?symbol=login.go":                       "",
	} {
		s.change()
		s.want(route, api.want(200, `"settle":"mesh_update `, route, body).Body, all)
	}
	s.change()
	s.want("GET /patterns", api.want(200, `"stale_reason"`, "GET /patterns", "").Body, shows{doubtful: true, lines: true})
}

func wantEach(t *testing.T, holder, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%s", holder, part, text)
		}
	}
}

func (s *markedShop) checkDashboard() {
	v := visitDashboard(s.t, s.World)
	for page, shown := range map[string]shows{
		"memories":                  {stale: true, doubtful: true},
		"memories?changed=1":        {stale: true, doubtful: true},
		"memories?id=" + s.stale:    {stale: true, lines: true},
		"memories?id=" + s.doubtful: {doubtful: true, lines: true},
		"code?symbol=login.go":      {stale: true, doubtful: true},
		"patterns":                  {doubtful: true},
	} {
		s.change()
		body := v.page(200, "</html>", page).Body
		s.want(page, html.UnescapeString(body), shown)
		wantNone(s.t, page, body, "<b>Next")
	}
	wantNone(s.t, "the stale memories", v.page(200, staleFact, "memories?stale=1").Body, doubtfulFact)

	// The overview counts what its link lists, which leaves out what has merely faded.
	run(s.t, s.World, "mesh", "add", "The canteen may shut early", "--confidence", "0.1")
	wantCount := func(n int) {
		s.t.Helper()
		listed := strings.Count(v.page(200, "", "review?kind=doubt").Body, `<li id="q-`)
		counted := regexp.MustCompile(`(?s)kind=doubt.*?>(\d+)<`).FindStringSubmatch(v.page(200, "facts in doubt", "overview").Body)
		if listed != n || counted == nil || counted[1] != fmt.Sprint(n) {
			s.t.Errorf("want %d marked memories: the list has %d, and the overview %q", n, listed, counted)
		}
	}
	wantCount(otherMarks + 2)
	v.page(200, "Still true", "memories?id="+s.doubtful)
	v.post("Confirmed", "memories/apply", url.Values{"do": {"confirm"}, "chosen": {s.doubtful}})
	wantCount(otherMarks + 1)

	run(s.t, s.World, "mesh", "add", "MaxTries is 7")
	s.change()
	s.want("review", html.UnescapeString(v.page(200, "</html>", "review").Body), shows{stale: true, lines: true})
}
