package main

import (
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"mesh/cmd/internal/scratch"
)

type counting struct {
	http.ResponseWriter
	bytes *atomic.Int64
}

func (c counting) Write(data []byte) (int, error) {
	c.bytes.Add(int64(len(data)))
	return c.ResponseWriter.Write(data)
}

func TestATeamSyncsOverHTTP(t *testing.T) {
	team, root := []scratch.World{newWorld(t)}, t.TempDir()
	for range 2 {
		w, err := scratch.New(t.TempDir(), binary, "")
		check(t, err)
		team = append(team, w.With(raceOptions()))
	}
	run(t, team[0], "git", "init", "--quiet", "--bare", root+"/shop.git")
	git, err := exec.LookPath("git")
	check(t, err)
	backend := &cgi.Handler{Path: git, Args: []string{"http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1", "GIT_CONFIG_NOSYSTEM=1", "REMOTE_USER=dev"}}
	var requests atomic.Int32
	var sent atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		backend.ServeHTTP(counting{w, &sent}, r)
	}))
	defer server.Close()

	facts := []string{"Prices include tax", "Orders close at noon", "Invoices are numbered by year"}
	for i, w := range team {
		run(t, w, "mesh", "team", "join", server.URL+"/shop.git", "--yes", "--name", fmt.Sprint("dev", i))
		run(t, w, "mesh", "add", facts[i])
	}
	for _, i := range []int{2, 0, 1, 0, 2} {
		run(t, team[i], "mesh", "team", "sync")
	}
	for i, w := range team {
		for _, fact := range facts {
			if !strings.Contains(run(t, w, "mesh", "inspect"), fact) {
				t.Errorf("replica %d lacks %q", i, fact)
			}
		}
	}
	idle := func(w scratch.World) (int32, int64) {
		requests.Store(0)
		sent.Store(0)
		run(t, w, "mesh", "team", "sync")
		return requests.Load(), sent.Load()
	}
	if requests, _ := idle(team[0]); requests != 1 {
		t.Errorf("a sync with nothing new took %d requests", requests)
	}

	// A remote with many refs of its own is asked a second time, for Mesh's alone.
	var packed strings.Builder
	commit := strings.Fields(run(t, team[0], "git", "ls-remote", root+"/shop.git"))[0]
	for i := range 5000 {
		fmt.Fprintf(&packed, "%s refs/pull/%d/head\n", commit, i)
	}
	check(t, os.WriteFile(root+"/shop.git/packed-refs", []byte(packed.String()), 0o644))
	late, err := scratch.New(t.TempDir(), binary, "")
	check(t, err)
	late = late.With(raceOptions())
	run(t, late, "mesh", "team", "join", server.URL+"/shop.git", "--yes", "--name", "late")
	if requests, size := idle(late); requests != 2 || size > 2000 {
		t.Errorf("with many refs it took %d requests and %d bytes", requests, size)
	}
}
