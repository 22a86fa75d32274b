package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func folderWith(t *testing.T, name, text string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestExampleShowsEveryKeyWithItsDefault(t *testing.T) {
	var shown Project
	file, err := decodeFile("../../mesh.toml.example", &shown)
	if err != nil || len(file.unknown) > 0 {
		t.Fatal(err, file.unknown)
	}
	for _, key := range keysOf(reflect.TypeFor[Project](), "") {
		if !file.meta.IsDefined(strings.Split(key, ".")...) {
			t.Errorf("the example lacks %s", key)
		}
	}
	// Printed, an empty list is the same as none.
	if got, want := fmt.Sprintf("%+v", shown), fmt.Sprintf("%+v", DefaultProject()); got != want {
		t.Errorf("the example shows %s, but the defaults are %s", got, want)
	}
}

func TestUnknownKeys(t *testing.T) {
	for text, want := range map[string]string{
		"namespce = 'a'":                  `line 1: unknown key "namespce"; did you mean "namespace"?`,
		"\ufeff\r\nmax_tokens = 300\r\n":  `line 2: unknown key "max_tokens"; did you mean "brief.max_tokens"?`,
		"[rules]\n\n# a\nrelase = []":     `line 4: unknown key "rules.relase"; did you mean "rules.release"?`,
		"\n[brif]\nmax_tokens = 300":      `line 2: unknown key "brif"; did you mean "brief"?`,
		"[[risks.patterns]]\npath = 'a'":  `toml: unknown key "risks.patterns.path"`,
		"read_only = false":               `unknown key "read_only"`, // a repository has no say in the user's settings
		"[[hooks]]\ncommand = 'anything'": `unknown key "hooks"`,
	} {
		p, err := LoadProject(folderWith(t, ProjectFile, text))
		if err != nil || len(p.Unknown) == 0 || !strings.Contains(p.Unknown[0], want) {
			t.Errorf("%q gave %q and %v, want %s", text, p.Unknown, err, want)
		}
	}
}

func TestBrokenProjectFileStopsRepairs(t *testing.T) {
	for _, text := range []string{"[rules", "namespace = '../up'", "namespace = 5", "brief.max_tokens = 49", "brief.max_tokens = 2001", "rules.drift = 'off'"} {
		p, err := LoadProject(folderWith(t, ProjectFile, text))
		if err == nil || !strings.HasPrefix(err.Error(), ProjectFile) || !p.Broken || p.Rules.Drift != DriftWarn || p.Namespace != "" || p.Capture.AtStop || !p.Capture.LocalOnly {
			t.Errorf("%q gave %+v and %v", text, p, err)
		}
	}
}

func TestStricterSettingWins(t *testing.T) {
	readOnly := func(s Settings) bool { return s.ReadOnly }
	private := func(s Settings) bool { return s.MCPIncludePrivate }
	cloud := func(s Settings) bool { return s.AllowCloudCapture }
	atStop := func(s Settings) bool { return s.EnableAutoSync }
	locked := func(s Settings) bool { return s.LockedNamespace == LockToProject }
	for _, c := range []struct {
		file, variable, value string
		get                   func(Settings) bool
		want                  bool
	}{
		{"", "MESH_READ_ONLY", "", readOnly, false},
		{"", "MESH_READ_ONLY", "0", readOnly, false},
		{"read_only = true", "MESH_READ_ONLY", "0", readOnly, true},
		{"read_only = false", "MESH_READ_ONLY", "please", readOnly, true},
		{"", "MESH_MCP_INCLUDE_PRIVATE", "", private, false},
		{"", "MESH_MCP_INCLUDE_PRIVATE", "1", private, true},
		{"mcp_include_private = true", "MESH_MCP_INCLUDE_PRIVATE", "", private, true},
		{"mcp_include_private = true", "MESH_MCP_INCLUDE_PRIVATE", "0", private, false},
		{"mcp_include_private = false", "MESH_MCP_INCLUDE_PRIVATE", "1", private, false},
		{"", "MESH_ALLOW_CLOUD_CAPTURE", "please", cloud, false},
		{"allow_cloud_capture = false", "MESH_ALLOW_CLOUD_CAPTURE", "1", cloud, false},
		{"allow_cloud_capture = true", "MESH_ALLOW_CLOUD_CAPTURE", "", cloud, true},
		{"", "MESH_ENABLE_AUTO_SYNC", "1", atStop, true},
		{"enable_auto_sync = true", "MESH_ENABLE_AUTO_SYNC", "0", atStop, false},
		{"", "MESH_LOCKED_NAMESPACE", "true", locked, true},
		{"locked_namespace = '1'", "MESH_LOCKED_NAMESPACE", "other", locked, true},
	} {
		env := map[string]string{"MESH_HOME": folderWith(t, "config.toml", c.file), c.variable: c.value}
		if s, err := Load(func(name string) string { return env[name] }); err != nil || c.get(s) != c.want {
			t.Errorf("%q with %s=%s: want %t, got %+v and %v", c.file, c.variable, c.value, c.want, s, err)
		}
	}
}

func TestNamespaces(t *testing.T) {
	for _, name := range []string{"", ".hidden", "-flag", "a/b", `a\b`, "a..b", "a b", "é", strings.Repeat("a", 65)} {
		if CheckNamespace(name) == nil {
			t.Errorf("%q was accepted", name)
		}
	}
	for folder, want := range map[string]string{"My App.v2": "my-app-v2", ".dotfiles": "dotfiles", "商店": "project", strings.Repeat("a", 99): strings.Repeat("a", 40)} {
		if got := Slug(folder); got != want || CheckNamespace(got) != nil {
			t.Errorf("Slug(%q) = %q, want %q", folder, got, want)
		}
	}
}
