package discover

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func write(t testing.TB, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func anywhere(string) bool { return true }

func TestSignsNameTheRuntime(t *testing.T) {
	for file, want := range map[string]string{
		"CLAUDE.md": "claude-code", "AGENTS.md": "claude-code", ".cursor/rules": "cursor", ".cursorrules": "cursor", ".codex/config.toml": "codex",
		".windsurf/rules": "windsurf", ".windsurfrules": "windsurf", "GEMINI.md": "gemini", ".gemini/settings.json": "gemini",
		".clinerules": "cline", ".clinerules/style.md": "cline", ".roo/rules": "roo-code", ".roorules": "roo-code",
		".github/copilot-instructions.md": "copilot", ".github/instructions/go.md": "copilot", ".github/agents/a.md": "copilot",
		".amazonq/rules": "amazon-q", ".continue/rules": "continue", ".github/workflows/ci.yml": "", ".codex": "",
	} {
		dir := write(t, t.TempDir(), file, "")
		found, err := Walk(t.Context(), dir, 0, anywhere)
		if got := Read(dir).Runtime; err != nil || got != want || slices.Contains(found.Projects, dir) != (want != "") {
			t.Errorf("%s gave %q, %v and %v, want %q", file, got, found.Projects, err, want)
		}
	}
}

func TestDescriptionIsTheFirstProse(t *testing.T) {
	for _, text := range []string{
		"Takes orders.",
		"\ufeff# API\r\nTakes\r\norders.\r\n\r\nMore.",
		"---\ntitle: API\n---\nAPI\n===\n\n[![CI](a)](b)\n\n> Takes orders.\n- one",
		"# CLAUDE.md\n\nThis file provides guidance to Claude Code.\n\n```sh\nmake\n\nmake test\n```\nTakes orders.",
		"@README.md\n<!-- mesh:begin v=1 -->\nEvery agent shares.\n<!-- mesh:end -->\n<!-- a\n\nb -->\nTakes orders.",
	} {
		if got := Read(write(t, t.TempDir(), "CLAUDE.md", text)).Description; got != "Takes orders." {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func TestBrokenManifestSuggestsNothing(t *testing.T) {
	for _, c := range [][3]string{
		{dorkFile, "", "line 1"},
		{dorkFile, "[]", "the manifest cannot be a JSON array"},
		{dorkFile, "null", "it has no name"},
		{dorkFile, `{"name": "x", "behavior": "always"}`, "behavior cannot be a JSON string"},
		{dorkFile, `{"name": "x", "behavior": {"responseMode": "loud"}}`, "response mode"},
		{".mesh.toml", "[agent]\nname = 5", "line 2"},
		{".mesh.toml", "[agent]\nname = 'x'\npersona = '" + strings.Repeat("a", 4001) + "'", "4000 characters"},
		{".mesh.toml/inside", "", "not a regular file"},
	} {
		m := Read(write(t, filepath.Join(t.TempDir(), "My App"), c[0], c[1]))
		if m.Problem == nil || !strings.Contains(strings.ToLower(m.Problem.Error()), strings.ToLower(c[2])) || m.Name != "my-app" {
			t.Errorf("%.60q gave %s and %v, want %s", c[1], m.Name, m.Problem, c[2])
		}
	}
}

func TestManifestTextStaysText(t *testing.T) {
	m := Read(write(t, t.TempDir(), dorkFile, `{"id": "../up", "name": "../\"x\u001b", "runtime": "a\"]\n", "description": "one\ntwo\u001b[2J\u202e",
		"capabilities": ["a\nb\u0007"], "persona": "Be kind.\r\u001b[8mhidden\u009b"}`))
	all := fmt.Sprint(m.Name, m.Runtime, m.Description, m.Capabilities)
	if m.Problem != nil || m.ID != "" || m.Name != "x" || strings.ContainsAny(all, "\n\"") || strings.ContainsAny(all+m.Persona, "\r\x1b\a\u009b\u202e") {
		t.Errorf("got %#v and %v", m.Profile, m.Problem)
	}
}

func TestUnreadableFolderIsReported(t *testing.T) {
	gone := filepath.Join(write(t, t.TempDir(), "file", ""), "file") // not even root can list it
	if found, err := Walk(t.Context(), gone, 1, anywhere); err != nil || len(found.Problems) != 1 || found.Problems[0].Path != gone {
		t.Errorf("got %+v and %v", found, err)
	}
}
