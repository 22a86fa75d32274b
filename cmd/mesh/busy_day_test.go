package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReportsOfABusyDayListTheLatestUnlessAskedForAll(t *testing.T) {
	w := newWorld(t)
	table := []byte("content,type\nThe office opens at nine,fact\n")
	for i := range 1002 {
		table = fmt.Appendf(table, "Shard %d uses Postgres,decision\n", i)
	}
	path := filepath.Join(t.TempDir(), "decisions.csv")
	check(t, os.WriteFile(path, table, 0o600))
	_, err := w.Run("mesh", "import", path)
	check(t, err)
	_, err = w.Run("mesh", "add", "--private", "--type", "decision", "The secret shard uses Postgres")
	check(t, err)

	for _, c := range []struct {
		command, says string
		listed        int
	}{
		{"log", "These are the latest 1,000 of 1,002.", 1000},
		{"log --all", "## Decisions\n\n- ", 1002},
		{"log --json", `"decisions"`, 1002},
		{`tool mesh_log {"all":true}`, `## Decisions\n\n- `, 1002},
		{"digest", "1003 learned", 1000},
		{"digest --all", "1003 learned", 1002},
		{"digest --json", "opens at nine", 1002},
	} {
		out, err := w.Run("mesh", strings.Fields(c.command)...)
		check(t, err)
		if listed := strings.Count(out, "uses Postgres"); listed != c.listed || !strings.Contains(out, c.says) {
			t.Errorf("%s lists %d decisions, and should list %d and say %q:\n%.400s", c.command, listed, c.listed, c.says, out)
		}
		if first, last := strings.Index(out, "Shard 2 "), strings.Index(out, "Shard 1001 "); first < 0 || last < first {
			t.Errorf("%s does not end with the latest", c.command)
		}
	}

	var stats struct {
		Memories, Private int
		ChangedAt         string `json:"changed_at"`
	}
	out, err := w.Run("mesh", "namespaces", "stats", "--json")
	check(t, err)
	check(t, json.Unmarshal([]byte(out), &stats))
	if stats.Memories != 1004 || stats.Private != 1 || stats.ChangedAt == "" {
		t.Errorf("the namespace's counts are %s", out)
	}
}
