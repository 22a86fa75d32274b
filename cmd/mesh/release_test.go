//go:build release

package main

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mesh/cmd/internal/scratch"
)

var released = flag.String("released", "", "the binary of the last release")

// A teammate has a home and a clone of their own, and runs either the release or this version.
type teammate struct {
	t     *testing.T
	world scratch.World
	name  string
}

// newOrigin returns a remote with one commit, for a test that runs in parallel.
func newOrigin(t *testing.T) string {
	if *released == "" {
		t.Fatal("these tests need the released binary: run `make test-release`")
	}
	w := newWorld(t)
	origin := filepath.Join(t.TempDir(), "origin.git")
	check(t, w.Commit("pay.go", "package pay\n", "Start"))
	run(t, w, "git", "clone", "--quiet", "--bare", ".", origin)
	return origin
}

func joinTeam(t *testing.T, origin, name, mesh string) *teammate {
	w, err := scratch.New(t.TempDir(), mesh, "")
	check(t, err)
	run(t, w, "git", "remote", "add", "origin", origin)
	run(t, w, "git", "pull", "--quiet", "origin", "main")
	m := &teammate{t: t, world: w.With(raceOptions()), name: name}
	m.mesh("team", "join", "origin", "--yes", "--name", name)
	return m
}

func (m *teammate) upgrade() { m.world.Mesh = binary }

func (m *teammate) mesh(args ...string) string {
	m.t.Helper()
	return run(m.t, m.world, "mesh", args...)
}

// add stores a memory and returns its id.
func (m *teammate) add(text string, flags ...string) string {
	m.t.Helper()
	return strings.Fields(m.mesh(append([]string{"add", text}, flags...)...))[1]
}

// knows is the text of all memories and tasks.
func (m *teammate) knows() string {
	m.t.Helper()
	return m.mesh("inspect", "--limit", "100", "--json") + m.mesh("task", "list", "--status", "all", "--json")
}

func (m *teammate) has(texts ...string) {
	m.t.Helper()
	known := m.knows()
	for _, text := range texts {
		if !strings.Contains(known, text) {
			m.t.Errorf("%s lacks %q:\n%s", m.name, text, known)
		}
	}
}

func (m *teammate) lacks(texts ...string) {
	m.t.Helper()
	wantNone(m.t, m.name, m.knows(), texts...)
}

// remoteLog is all the text that can be reached on the remote.
func (m *teammate) remoteLog(origin string) string {
	m.t.Helper()
	return run(m.t, m.world, "git", "--git-dir", origin, "log", "--all", "--patch")
}

func syncInTurn(team ...*teammate) {
	for _, m := range team {
		m.t.Helper()
		m.mesh("team", "sync")
	}
}

func TestReleaseAndThisVersionShareBothWays(t *testing.T) {
	founders := map[string][2]string{"the release founds the team": {*released, binary}, "this version founds the team": {binary, *released}}
	for name, binaries := range founders {
		t.Run(name, func(t *testing.T) {
			origin := newOrigin(t)
			a := joinTeam(t, origin, "dev-a", binaries[0])
			refunds := a.add("Refunds take five days", "--type", "decision", "--tags", "money")
			a.add("The door code is kept by the owner", "--private")
			a.mesh("task", "add", "Open the shop", "--kind", "goal")
			a.mesh("task", "add", "Round prices", "--parent", "goal-1")
			syncInTurn(a)

			b := joinTeam(t, origin, "dev-b", binaries[1])
			b.has("Refunds take five days", "decision", "money", "user@dev-a", "Open the shop", "Round prices")
			wantNone(t, "the remote", b.remoteLog(origin), "door code")
			orders := b.add("Orders close at noon")
			b.mesh("task", "add", "Print totals", "--after", "task-1")
			syncInTurn(b, a)
			a.has("Orders close at noon", "user@dev-b")
			wantAll(t, a.world, "task show task-2", "Print totals", "task-1")

			// Each changes what the other wrote.
			a.mesh("update", orders, "Orders close at two")
			a.mesh("task", "edit", "task-2", "--title", "Print all totals")
			b.mesh("update", refunds, "Refunds take three days")
			b.mesh("task", "done", "task-1", "--summary", "Rounded everywhere")
			syncInTurn(a, b, a)
			for _, m := range []*teammate{a, b} {
				m.has("Orders close at two", "Refunds take three days", "Print all totals")
				m.lacks("at noon", "five days")
				wantAll(t, m.world, "task show task-1", "done", "Rounded everywhere")
				wantAll(t, m.world, "task list --status all --parent goal-1", "Round prices")
			}

			// Two wordings made at once both survive.
			a.mesh("update", refunds, "Refunds go through the bank")
			b.mesh("update", refunds, "Refunds go through the help desk")
			syncInTurn(a, b, a)
			a.has("the bank", "help desk")
			b.has("the bank", "help desk")
		})
	}
}

func TestReleaseLosesWhatANewAuthorWithdraws(t *testing.T) {
	origin := newOrigin(t)
	author := joinTeam(t, origin, "dev-a", binary)
	old := joinTeam(t, origin, "dev-b", *released)
	forgotten := author.add("The supplier is called kumquat")
	hidden := author.add("The mascot is called medlar")
	author.add("Prices include tax")
	syncInTurn(author, old)
	old.has("kumquat", "medlar")

	author.mesh("forget", forgotten, "--yes")
	author.mesh("update", hidden, "--private")
	syncInTurn(author, old)
	old.lacks("kumquat", "medlar")

	// The author's ref was rewritten. The release goes on with it, and does not put the text back.
	author.add("Invoices are numbered by year")
	old.add("Orders close at noon")
	syncInTurn(author, old, author)
	old.has("Prices include tax", "Invoices are numbered by year")
	author.has("Orders close at noon")
	wantAll(t, author.world, "inspect --include-private", "medlar")
	wantNone(t, "the remote", old.remoteLog(origin), "kumquat", "medlar")
}

func TestReleaseCannotDestroyANewAuthorsMemory(t *testing.T) {
	origin := newOrigin(t)
	author := joinTeam(t, origin, "dev-a", binary)
	old := joinTeam(t, origin, "dev-b", *released)
	id := author.add("Prices include tax")
	syncInTurn(author, old)
	old.mesh("forget", id, "--yes")
	syncInTurn(old, author)
	wantAll(t, author.world, "history --include-private "+id, "Prices include tax")
}

func TestReleaseLosesATaskThatANewAuthorForgets(t *testing.T) {
	origin := newOrigin(t)
	author := joinTeam(t, origin, "dev-a", binary)
	old := joinTeam(t, origin, "dev-b", *released)
	author.mesh("task", "add", "Call the supplier kumquat")
	syncInTurn(author, old)
	old.has("kumquat")

	author.mesh("task", "forget", "task-1", "--yes")
	author.add("Prices include tax")
	syncInTurn(author, old)
	old.has("Prices include tax")
	old.lacks("kumquat")
	wantNone(t, "the remote", old.remoteLog(origin), "kumquat")
}

func TestReleaseAndThisVersionObeyEachOthersPurges(t *testing.T) {
	origin := newOrigin(t)
	a := joinTeam(t, origin, "dev-a", binary)
	old := joinTeam(t, origin, "dev-b", *released)
	supplier := a.add("The supplier is called kumquat")
	mascot := old.add("The mascot is called medlar")
	syncInTurn(a, old, a)

	old.mesh("team", "purge", supplier, "--yes")
	a.mesh("team", "purge", mascot, "--yes")
	a.add("Prices include tax")
	old.add("Orders close at noon")
	syncInTurn(old, a, old)
	for _, m := range []*teammate{a, old} {
		m.has("Prices include tax", "Orders close at noon")
		wantNone(t, m.name, m.mesh("inspect", "--include-private"), "kumquat", "medlar")
	}
	wantNone(t, "the remote", a.remoteLog(origin), "kumquat", "medlar")
}

func TestReleaseUpgradedAfterARefusedPush(t *testing.T) {
	for _, when := range []string{"before", "after"} {
		t.Run("forgotten "+when+" the upgrade", func(t *testing.T) {
			origin := newOrigin(t)
			author := joinTeam(t, origin, "dev-a", *released)
			old := joinTeam(t, origin, "dev-b", *released)
			author.add("Prices include tax")
			syncInTurn(author)

			hook := filepath.Join(origin, "hooks", "pre-receive")
			check(t, os.MkdirAll(filepath.Dir(hook), 0o755))
			check(t, os.WriteFile(hook, []byte("#!/bin/sh\nexit 1\n"), 0o755))
			author.add("Invoices are numbered by year")
			author.mesh("task", "add", "Round prices")
			forgotten := author.add("The supplier is called kumquat")
			hidden := author.add("The mascot is called medlar")
			if _, err := author.world.Run("mesh", "team", "sync"); err == nil {
				t.Fatal("the push was not refused")
			}
			check(t, os.Remove(hook))

			if when == "after" {
				author.upgrade()
			}
			author.mesh("forget", forgotten, "--yes")
			author.mesh("update", hidden, "--private")
			author.upgrade()
			syncInTurn(author, old)
			old.has("Prices include tax", "Invoices are numbered by year", "Round prices")
			// Every object counts, since one that no ref reaches has left the machine too.
			objects := run(t, old.world, "git", "--git-dir", origin, "cat-file", "--batch-all-objects", "--batch")
			wantNone(t, "the remote", objects, "kumquat", "medlar")
		})
	}
}

func TestReleaseTeamGoesOnAfterAllUpgrade(t *testing.T) {
	origin := newOrigin(t)
	a := joinTeam(t, origin, "dev-a", *released)
	b := joinTeam(t, origin, "dev-b", *released)
	refunds := a.add("Refunds take five days")
	supplier := a.add("The supplier is called kumquat")
	a.mesh("task", "add", "Round prices")
	b.add("Orders close at noon")
	syncInTurn(a, b, a)
	b.add("Prices include tax") // not yet sent at the upgrade
	listRefs := []string{"--git-dir", origin, "for-each-ref", "--format=%(refname)", "refs/mesh/v1"}
	refs := run(t, a.world, "git", listRefs...)

	a.upgrade()
	syncInTurn(a)
	b.upgrade()
	b.mesh("update", refunds, "Refunds take three days")
	b.mesh("task", "done", "task-1", "--summary", "Rounded everywhere")
	a.mesh("forget", supplier, "--yes")
	a.add("Invoices are numbered by year")
	syncInTurn(a, b, a)
	if now := run(t, a.world, "git", listRefs...); now != refs {
		t.Errorf("the upgrade changed the refs from\n%sto\n%s", refs, now)
	}
	wantNone(t, "the remote", a.remoteLog(origin), "kumquat")

	for _, m := range []*teammate{a, b, joinTeam(t, origin, "dev-c", binary), joinTeam(t, origin, "dev-d", *released)} {
		m.has("Refunds take three days", "Orders close at noon", "Prices include tax", "Invoices are numbered by year")
		m.lacks("five days", "kumquat")
		wantAll(t, m.world, "task show task-1", "Rounded everywhere")
	}
}

func TestReleaseTakesInWhatHasAStanding(t *testing.T) {
	origin := newOrigin(t)
	a := joinTeam(t, origin, "dev-a", binary)
	b := joinTeam(t, origin, "dev-b", *released)
	run(t, a.world, "git", "switch", "--quiet", "--create", "try")
	check(t, a.world.Commit("cache.go", "package cache\n", "Try another cache"))
	run(t, a.world, "git", "push", "--quiet", "origin", "try")
	a.add("We store sessions in Memcached", "--type", "decision")
	a.mesh("task", "add", "Swap the cache")
	a.mesh("task", "done", "task-1", "--summary", "Swapped")
	syncInTurn(a, b)
	b.has("Memcached", "Swapped")

	run(t, a.world, "git", "switch", "--quiet", "main")
	run(t, a.world, "git", "push", "--quiet", "--delete", "origin", "try")
	run(t, a.world, "git", "branch", "--quiet", "-D", "try")
	syncInTurn(a, b, a)
	b.has("Memcached", "Swapped")
	a.has("abandoned")
}

func TestReleaseSharesWithATeamThatHoldsAndHasJobs(t *testing.T) {
	origin := newOrigin(t)
	a := joinTeam(t, origin, "dev-a", binary)
	old := joinTeam(t, origin, "dev-b", *released)
	agent := a.world.With("MESH_AGENT_ID=codex")
	run(t, agent, "mesh", "add", "Skip the slow tests", "--type", "instruction")
	run(t, agent, "mesh", "task", "add", "Round prices")
	syncInTurn(a, old)
	old.has("Round prices")
	old.lacks("slow tests")
	a.mesh("team", "approve", "--all")
	syncInTurn(a, old)
	old.has("slow tests")

	// The release holds nothing back, but what its agents write is named as theirs.
	oldAgent := old.world.With("MESH_AGENT_ID=codex")
	run(t, oldAgent, "mesh", "add", "The walrus service is fragile", "--pin")
	run(t, oldAgent, "mesh", "task", "start", "task-1")
	syncInTurn(old, a)
	wantAll(t, a.world, "brief", "by codex@dev-b] The walrus", "taken by codex@dev-b since")
	wantAll(t, a.world, "team status", "dev-b")

	// It goes on working with a .mesh.toml that names the team, and gets a job's work.
	file, err := os.ReadFile(filepath.Join(a.world.Repo, ".mesh.toml"))
	check(t, err)
	check(t, os.WriteFile(filepath.Join(old.world.Repo, ".mesh.toml"), file, 0o644))
	for _, fact := range []string{"Orders close at noon", "Prices include tax"} {
		job, err := scratch.New(t.TempDir(), binary, "")
		check(t, err)
		run(t, job.With("MESH_TEAM="+origin), "mesh", "team", "sync")
		run(t, job, "mesh", "add", fact)
		syncInTurn(old)
		wantAll(t, old.world, "brief", fact)
	}
}
