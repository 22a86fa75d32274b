package installer

import (
	"os"
	"slices"
	"strings"
	"testing"

	"mesh/engine/git"
	"mesh/installer/host"
)

func agentsNamed(ids ...string) Options { return Options{Hosts: ids, AllowTools: true} }

func (w *world) lacks(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			w.Fatalf("%q is in:\n%s", part, text)
		}
	}
}

func TestHostsLeaveOneAtATime(t *testing.T) {
	w := newWorld(t, agents, "Ours.", ".mcp.json", `{ "mcpServers": { } }`)
	w.put("~/.profile", "")
	w.put(continueConfig, "name: mine\n")
	before := w.everything()
	w.init(agentsNamed("all"))
	w.install(agentsNamed("all"))
	ids := host.IDs()
	for i, id := range ids {
		w.uninstall(UninstallOptions{Hosts: []string{id}})
		for _, h := range must(Inspect(t.Context(), w.Site)).Hosts {
			if stays := slices.Contains(ids[i+1:], h.ID); h.Installed != stays || stays && len(h.Missing) > 0 {
				t.Fatalf("after %s left: %+v", id, h)
			}
		}
	}
	w.uninstall(UninstallOptions{})
	w.equal(w.everything(), before)
}

func TestProjectsShareTheUsersFiles(t *testing.T) {
	w := newWorld(t)
	w.put("~/.codex/config.toml", "model = 'x'\n")
	w.git("clone", "-q", ".", "../second")
	before := w.everything()
	w.init(agentsNamed("claude-code", "codex"))
	second := *w
	second.Root = w.at("../second")
	second.Repo = must(git.Discover(t.Context(), second.Root))
	second.init(agentsNamed("claude-code", "codex"))

	w.uninstall(UninstallOptions{Project: true})
	w.contains(w.get("~/.claude/settings.json")+w.get("~/.codex/config.toml"), "session-start", "mcp__mesh", "approve")
	second.repairs(Auto)
	second.uninstall(UninstallOptions{Project: true})
	w.equal(w.everything(), before)

	w.init(agentsNamed("claude-code", "codex"))
	second.init(agentsNamed("claude-code", "codex"))
	w.uninstall(UninstallOptions{})
	second.repairs(Auto) // and so does not bring the hooks back
	w.lacks(w.get("~/.claude/settings.json"), "mesh")
}

func TestCodexsPermissionAndServerShareAnEntry(t *testing.T) {
	w := newWorld(t)
	w.init(agentsNamed("codex"))
	w.install(Options{Hosts: []string{"codex"}})
	w.contains(w.get("~/.codex/config.toml"), "enabled = true", "approve", "env_vars")
	w.uninstall(UninstallOptions{Project: true})
	w.contains(w.get("~/.codex/config.toml"), "enabled = true")
	w.lacks(w.get("~/.codex/config.toml"), "approve")
}

func TestUninstallKeepsWhatOthersAdded(t *testing.T) {
	w := newWorld(t)
	w.put("~/.claude/settings.json", `{"permissions": {"allow": ["mcp__mesh"]}}`)
	w.init(Options{Hosts: []string{"claude-code", "cursor"}, AllowTools: true, Namespace: "shop"})
	w.edit("~/.claude/settings.json", `"Stop": [{"hooks":[`, `"Stop": [{"hooks":[{"command":"date"},`)
	w.edit("~/.cursor/hooks.json", `"stop": [`, `"stop": [{"command": "mesh hook cursor stop | tee log"},`)
	w.edit(".mcp.json", `"mcpServers": {`, "\"mcpServers\": {\n    \"other\": {},")
	w.put(agents, "Above.\n\n"+w.get(agents)+"\nBelow.\n")
	w.put(".mesh.toml", w.get(".mesh.toml")+"[brief]\n")
	w.put(".git/hooks/post-merge", w.get(".git/hooks/post-merge")+"make # unlike mesh\n")
	w.put(".claude/notes.md", "")
	const skill = ".claude/skills/" + skillName + "/SKILL.md"
	w.edit(skill, "Never store", "Always store")

	w.contains(notes(w.uninstall(UninstallOptions{Namespace: "shop"})), skill, "--force")
	w.equal(w.get("~/.claude/settings.json"), `{"permissions": {"allow": ["mcp__mesh"]}, "hooks": {"Stop": [{"hooks":[{"command":"date"}]}]}}`)
	w.contains(w.get("~/.cursor/hooks.json"), `"version": 1`, "tee log")
	w.equal(w.get(".mcp.json"), "{\n  \"mcpServers\": {\n    \"other\": {}\n  }\n}\n")
	w.equal(w.get(agents), "Above.\n\nBelow.\n")
	w.equal(w.get(".mesh.toml"), projectHead+"[brief]\n")
	w.equal(w.get(".git/hooks/post-merge"), "#!/bin/sh\nmake # unlike mesh\n")
	w.contains(w.get(skill), "Always store")

	w.uninstall(UninstallOptions{Force: true})
	w.equal(must(os.ReadDir(w.at(".claude")))[0].Name(), "notes.md")
	w.equal(w.get(skill), "")
}

func TestWhatATeammateCommittedStays(t *testing.T) {
	w := setUp(t)
	w.git("clone", "-q", ".", "../clone")
	w.Root = w.at("../clone")
	w.Repo = must(git.Discover(t.Context(), w.Root))
	w.init(Options{})
	w.contains(notes(w.uninstall(UninstallOptions{})), ".mcp.json", agents, "--force")
	w.equal(w.git("status", "--porcelain")+w.get(".git/hooks/post-commit"), "")
	w.uninstall(UninstallOptions{Force: true})
	w.equal(w.git("ls-files", "--deleted"), strings.Replace(w.git("ls-files"), "README.md\n", "", 1))
}

func TestHooksGoWithoutAManifest(t *testing.T) {
	w := newWorld(t)
	w.init(Options{Hosts: []string{"all"}, Guard: true})
	w.check(os.Rename(w.at(".git/hooks/post-commit"), w.at(".git/hooks/post-commit.legacy")))
	w.Registry, w.CloneID = nil, ""
	w.uninstall(UninstallOptions{})
	w.lacks(w.everything(), " hook ", "post-commit")
}

func TestOnlyTheGuardOrTheHooks(t *testing.T) {
	w := newWorld(t)
	w.init(Options{NoHooks: true})
	bare := w.snapshot()
	w.init(Options{})
	hooks := w.get("~/.codex/hooks.json")
	w.init(Options{Guard: true})
	w.remove("~/.codex/hooks.json")
	w.repairs(Auto, "~/.codex/hooks.json")
	w.contains(w.get("~/.codex/hooks.json"), "--guard", "session-end")
	w.uninstall(UninstallOptions{Guard: true})
	w.repairs(Auto)
	w.lacks(w.get("~/.codex/hooks.json"), "--guard")
	w.equal(strings.Join(slices.Sorted(strings.FieldsSeq(w.get("~/.codex/hooks.json"))), ""), strings.Join(slices.Sorted(strings.FieldsSeq(hooks)), ""))
	w.uninstall(UninstallOptions{Hooks: true})
	w.remove(w.Home + "/backups")
	w.unchanged(bare)
}

func TestUninstallGoesOnPastABrokenFile(t *testing.T) {
	w := setUp(t)
	whole := w.get(".mcp.json")
	w.put(".mcp.json", whole+"}")
	w.equal(strings.Join(w.uninstall(UninstallOptions{}).Skipped, " "), ".mcp.json")
	w.equal(w.get(".mcp.json")+w.get(agents), whole+"}")
	w.put(".mcp.json", whole)
	w.uninstall(UninstallOptions{})
	w.equal(w.get(".mcp.json"), "")
}

func TestTheSidecarKeepsTheUsersFiles(t *testing.T) {
	w := newWorld(t)
	w.env["CODEX_HOME"] = w.at("~/moved")
	w.install(Options{Hosts: []string{"codex", "opencode"}})
	w.init(Options{Hosts: []string{"codex"}})
	w.equal(w.get(agents), "")
	clear(w.env)
	w.edit("~/moved/AGENTS.md", "Never", "Always")
	w.remove("~/.config/opencode/plugins/mesh.js")
	w.repairs(Auto, "~/moved/AGENTS.md", "~/.config/opencode/plugins/mesh.js")
	w.check(Release(w.Root, "~/.config/opencode/AGENTS.md"))
	w.put("~/.config/opencode/AGENTS.md", "Mine.\n")
	w.repairs(Auto)
	w.uninstall(UninstallOptions{})
	w.lacks(w.everything(), "moved")
}

// pythonInstall writes what `mesh install --hooks` of mesh-context-layer 0.8.3 does.
func (w *world) pythonInstall() {
	const block = "<!-- mesh:begin v=0.8.3 -->\n# Mesh Memory & Task Protocol (Always-On)\n<!-- mesh:end -->\n"
	launcher := w.at("../venv/bin/mesh")
	w.script(launcher, "#!/usr/bin/python3\nfrom mesh.cli import main\n")
	const module = `{"mcpServers": {"mesh": {"command": "/usr/bin/python3", "args": ["-m", "mesh.mcp_server"], ` +
		`"env": {"MESH_NAMESPACE": "old", "MESH_HOME": "/src/shop/.mesh-home", "MESH_READ_ONLY": "1"}}}}`
	for _, name := range []string{".mcp.json", ".codex/mcp.json", "opencode.json", "~/.claude/mcp.json"} {
		w.put(name, module)
	}
	w.put("~/.claude.json", `{"numStartups": 3, "mcpServers": {"mesh": {"command": "`+launcher+`", "args": ["server"]}}}`)
	for _, name := range []string{"CLAUDE.md", ".cursorrules", "~/.cursor/rules/mesh.mdc"} {
		w.put(name, block)
	}
	w.put(agents, "Ours.\n\n"+block)
	for _, name := range []string{".claude/settings.json", "~/.claude/settings.json"} {
		w.put(name, `{"hooks": {"SessionStart": [{"matcher": "*", "hooks": [{"type": "command", "command": "\"`+launcher+`\" brief --no-private"}]}]}}`)
	}
	w.put("~/.gemini/config/hooks.json", `{"mesh-context-brief": {"PreInvocation": [{"command": "\"mesh\" brief --no-private --format antigravity"}]}}`)
	for _, name := range []string{"SKILL.md", "references/examples.md", ".mesh-skill-version"} {
		w.put(".claude/skills/mesh-context-layer/"+name, "0.8.3")
		w.put("~/.agents/skills/mesh-context-layer/"+name, "0.8.3")
	}
}

func (w *world) lacksPython() {
	w.Helper()
	w.lacks(w.everything(), "0.8.3", "mcp_server\\\"", "mesh-home", "no-private", "mesh-context-", `venv/bin/mesh\"`)
}

func TestThePythonMeshIsReplaced(t *testing.T) {
	w := newWorld(t)
	w.pythonInstall()
	hosts := []string{"claude-code", "codex", "opencode", "cursor", "antigravity"}
	w.contains(notes(w.init(Options{Hosts: hosts})), "also installed for your user")
	w.equal(w.get(agents), "Ours.\n\n"+rulesBlock().String()+"\n")
	w.equal(w.git("status", "--porcelain", "CLAUDE.md", ".cursorrules", ".claude/settings.json", ".codex/mcp.json"), "")
	w.contains(w.get(".mcp.json"), `"command": "mesh"`, `"env": {"MESH_READ_ONLY": "1"}`)
	w.install(Options{Hosts: hosts, NoHooks: true})
	w.lacksPython()
	w.contains(w.get("~/.claude.json"), `"numStartups": 3`, "$bin/mesh")
	w.uninstall(UninstallOptions{})
	w.lacksPython()
	w.equal(w.get("~/.claude.json")+w.get(".mcp.json")+w.get(agents), `{"numStartups": 3}`+"Ours.\n")
}

func TestThePythonMeshsHookGetsASuccessor(t *testing.T) {
	w := newWorld(t)
	w.pythonInstall()
	w.install(Options{Hosts: []string{"claude-code", "codex"}, NoHooks: true})
	w.contains(w.get("~/.claude/settings.json"), "hook claude-code session-start")
	w.equal(w.get("~/.codex/hooks.json"), "")
	w.uninstall(UninstallOptions{})
	w.lacksPython()
}

func TestNothingIsDeletedThroughALink(t *testing.T) {
	w := newWorld(t)
	w.pythonInstall()
	w.link(".claude/skills/mesh-context-layer/rules_block.md", "../../../README.md")
	w.link("~/.codex/AGENTS.md", "../dotfiles/rules.md")
	w.put("~/dotfiles/rules.md", w.get("CLAUDE.md"))
	w.uninstall(UninstallOptions{})
	w.equal(w.get("README.md")+string(must(os.ReadFile(w.at("~/.codex/AGENTS.md")))), "hello\n")
}
