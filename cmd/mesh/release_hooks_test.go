//go:build release

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"mesh/cmd/internal/scratch"
	"mesh/installer"
)

// Codex trusts an entry by its hash and its position, so the old ones must keep both.
func TestReleaseHooksGainTheNewEntriesFromTheSidecar(t *testing.T) {
	mesh := copyOf(t, *released)
	w, err := scratch.New(t.TempDir(), mesh, "")
	check(t, err)
	check(t, w.Commit("pay.go", "package pay\n", "Start"))
	run(t, w, "mesh", "init", "--yes", "--no-watch", "--guard", "--agents", "claude-code,codex,gemini-cli,copilot,cursor,windsurf,opencode")

	added := map[string][]string{
		".claude/settings.json":     {"post-shell", "tool-failure", "pre-tool --read"},
		".codex/hooks.json":         {"post-shell"},
		".gemini/settings.json":     {"post-tool --read"},
		".copilot/hooks/mesh.json":  {"post-shell", "pre-tool --read", "pre-compact"},
		".cursor/hooks.json":        {"post-shell", "tool-failure", "pre-tool --read"},
		".config/devin/config.json": {"post-shell", "pre-tool --read"},
	}
	before := map[string]map[string][]string{}
	for file := range added {
		before[file] = hookEntries(t, filepath.Join(w.Home, file))
	}

	check(t, os.Rename(copyOf(t, binary), mesh))
	w = w.With(raceOptions())
	time.Sleep(installer.QuietPeriod)
	run(t, w, "mesh", "watch", "--once")

	for file, calls := range added {
		var newEntries []string
		for event, entries := range hookEntries(t, filepath.Join(w.Home, file)) {
			old := before[file][event]
			if len(entries) < len(old) || !slices.Equal(entries[:len(old)], old) {
				t.Fatalf("%s had %s for %s, and now has %s", file, old, event, entries)
			}
			newEntries = append(newEntries, entries[len(old):]...)
		}
		for _, call := range calls {
			if len(newEntries) != len(calls) || !strings.Contains(strings.Join(newEntries, ""), call) {
				t.Errorf("%s should gain %q, and gained %s", file, call, newEntries)
			}
		}
	}
	plugin, err := os.ReadFile(filepath.Join(w.Home, ".config/opencode/plugins/mesh.js"))
	check(t, err)
	if !strings.Contains(string(plugin), `"read|`) || !strings.Contains(string(plugin), "exit_code") {
		t.Errorf("OpenCode's plugin is still:\n%s", plugin)
	}
	run(t, w, "mesh", "reconcile", "--check")
}

func copyOf(t *testing.T, program string) string {
	data, err := os.ReadFile(program)
	check(t, err)
	path := filepath.Join(t.TempDir(), "mesh")
	check(t, os.WriteFile(path, data, 0o755))
	return path
}

// hookEntries reads a host's entries as they are written, by event.
func hookEntries(t *testing.T, file string) map[string][]string {
	data, err := os.ReadFile(file)
	check(t, err)
	var settings struct{ Hooks map[string][]json.RawMessage }
	check(t, json.Unmarshal(data, &settings))
	entries := map[string][]string{}
	for event, list := range settings.Hooks {
		for _, entry := range list {
			entries[event] = append(entries[event], string(entry))
		}
	}
	return entries
}
