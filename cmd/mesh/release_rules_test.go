//go:build release

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mesh/cmd/internal/scratch"
)

// This fails if a text has changed since the release and its block's version has not.
func TestReleaseRulesAndSkillsAreUpgradedUnlessEdited(t *testing.T) {
	mesh := copyOf(t, *released)
	w, err := scratch.New(t.TempDir(), mesh, "")
	check(t, err)
	check(t, w.Commit("pay.go", "package pay\n", "Start"))
	setUp := []string{"init", "--yes", "--no-watch", "--agents", "claude-code,codex"}
	run(t, w, "mesh", setUp...)

	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(w.Repo, name))
		check(t, err)
		return string(data)
	}
	const untouched = ".agents/skills/mesh-project-memory/SKILL.md"
	const edited = ".claude/skills/mesh-project-memory/SKILL.md"
	ours := strings.Replace(read(edited), "## Facts", "## Our facts", 1)
	check(t, os.WriteFile(filepath.Join(w.Repo, edited), []byte(ours), 0o644))

	check(t, os.Rename(copyOf(t, binary), mesh))
	w = w.With(raceOptions())
	if status := run(t, w, "mesh", "status"); strings.Contains(status, "block is edited") {
		t.Errorf("nobody has edited the rules:\n%s", status)
	}
	run(t, w, "mesh", setUp...)
	for name, source := range map[string]string{"AGENTS.md": "rules.md", untouched: "skill.md"} {
		text, err := os.ReadFile(filepath.Join("../../installer/text", source))
		check(t, err)
		if !strings.Contains(read(name), string(text)) {
			t.Errorf("%s was not upgraded:\n%s", name, read(name))
		}
	}
	if read(edited) != ours {
		t.Errorf("the edited skill became:\n%s", read(edited))
	}
}
