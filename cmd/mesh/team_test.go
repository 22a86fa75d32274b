package main

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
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

// gitBackend serves a new repository, shop.git, from a folder.
func gitBackend(t *testing.T, w scratch.World, root string) http.Handler {
	run(t, w, "git", "init", "--quiet", "--bare", root+"/shop.git")
	git, err := exec.LookPath("git")
	check(t, err)
	return &cgi.Handler{Path: git, Args: []string{"http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1", "GIT_CONFIG_NOSYSTEM=1", "REMOTE_USER=dev"}}
}

func TestAJobUsesItsClonesCredentialsAndStoresNone(t *testing.T) {
	const password = "walrus-pass"
	first := newWorld(t)
	backend := gitBackend(t, first, t.TempDir())
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, given, _ := r.BasicAuth(); given != password {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	defer server.Close()
	address := server.URL + "/shop.git"
	login := base64.StdEncoding.EncodeToString([]byte("job:" + password))
	headerKey := "http." + server.URL + "/.extraheader"

	jobs := []struct {
		fact, origin string
		config, env  []string
	}{
		{fact: "Prices include tax", origin: strings.Replace(address, "://", "://job:"+password+"@", 1)},
		{fact: "Orders close at noon", origin: address, config: []string{"config", headerKey, "Authorization: Basic " + login}},
		{fact: "Refunds take five days", origin: address,
			env: []string{"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=" + headerKey, "GIT_CONFIG_VALUE_0=Authorization: Basic " + login}},
	}
	var facts []string
	for _, job := range jobs {
		home := t.TempDir()
		w, err := scratch.New(home, binary, "")
		check(t, err)
		w = w.With(raceOptions(), "MESH_TEAM=origin").With(job.env...)
		run(t, w, "git", "remote", "add", "origin", job.origin)
		if job.config != nil {
			run(t, w, "git", job.config...)
		}
		run(t, w, "mesh", "team", "sync")
		wantAll(t, w, "inspect", facts...)
		run(t, w, "mesh", "add", job.fact)
		facts = append(facts, job.fact)
		status := run(t, w, "mesh", "team", "status")
		wantNone(t, "the status", status, password, login, "Failing")
	}
}

func TestAJobsErrorsQuoteNoTokenThatStandsAsAUsersName(t *testing.T) {
	const token = "walrus-pass"
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	address := strings.Replace(server.URL, "://", "://"+token+"@", 1) + "/shop.git"
	w := newWorld(t)
	run(t, w, "git", "remote", "add", "origin", address)

	for remote, want := range map[string]string{"origin": server.URL, address: "holds a credential"} {
		out, err := w.With("MESH_TEAM="+remote).Command("mesh", "team", "sync").CombinedOutput()
		if err == nil || !strings.Contains(string(out), want) {
			t.Errorf("the sync gave %v: %s", err, out)
		}
		wantNone(t, "the error", string(out), token)
	}
}

func TestAJoinRecordsNoLogin(t *testing.T) {
	w := newWorld(t)
	server := httptest.NewServer(gitBackend(t, w, t.TempDir()))
	defer server.Close()
	run(t, w, "mesh", "team", "join", strings.Replace(server.URL, "://", "://walrus@", 1)+"/shop.git", "--yes", "--name", "dev")
	file, err := os.ReadFile(filepath.Join(w.Repo, ".mesh.toml"))
	check(t, err)
	if !strings.Contains(string(file), `remote = "`+server.URL+`/shop.git"`) {
		t.Errorf(".mesh.toml is:\n%s", file)
	}
}

func TestATeamSyncsOverHTTP(t *testing.T) {
	team, root := []scratch.World{newWorld(t)}, t.TempDir()
	for range 2 {
		w, err := scratch.New(t.TempDir(), binary, "")
		check(t, err)
		team = append(team, w.With(raceOptions()))
	}
	backend := gitBackend(t, team[0], root)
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
