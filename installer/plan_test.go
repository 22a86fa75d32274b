package installer

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mesh/engine/config"
	"mesh/engine/registry"
	"mesh/installer/splice"
)

func TestInit(t *testing.T) {
	w := newWorld(t)
	before := w.snapshot()
	options := Options{Namespace: "shop", AllowTools: true}
	plan := w.plan(options)
	w.unchanged(before)
	if _, err := os.Stat(w.Home); err == nil {
		t.Fatal("planning created the data folder")
	}
	var paths []string
	for _, step := range plan.Steps {
		paths = append(paths, step.Path)
	}
	w.equal(strings.Join(paths, " "), ".mesh.toml .git/hooks/post-commit .git/hooks/post-merge .git/hooks/post-rewrite AGENTS.md "+
		".claude/skills/mesh-project-memory/SKILL.md .agents/skills/mesh-project-memory/SKILL.md "+
		".mcp.json ~/.claude/settings.json .codex/config.toml ~/.codex/hooks.json ~/.codex/config.toml")
	w.contains(notes(plan), "in Claude Code, trust", "in Codex, approve")

	w.init(options)
	for _, step := range plan.Steps {
		w.equal(w.get(step.Path), string(step.After))
	}
	w.equal(must(config.LoadProject(w.Root)).Namespace, "shop")
	w.contains(w.get("~/.claude/settings.json"), "mcp__mesh", "hook claude-code session-start")
	w.contains(w.get(".codex/config.toml"), `"MESH_HOME"`, "direct_only_tool_namespaces")
	w.git("add", "-A")
	if diff := w.git("diff", "--cached"); strings.Contains(diff, w.dir) || strings.Contains(diff, "approv") {
		t.Fatalf("a team's file holds a path or a consent:\n%s", diff)
	}

	before = w.snapshot()
	if again := w.init(options); len(again.Steps) > 0 {
		t.Fatalf("a second run has steps: %+v", again.Steps)
	}
	w.unchanged(before)
	setup := must(Inspect(t.Context(), w.Site))
	installed := slices.DeleteFunc(setup.Hosts, func(h HostSetup) bool { return !h.Installed || len(h.Missing) > 0 })
	if len(installed) != 2 || strings.Count(fmt.Sprint(setup.GitHooks), "true") != 3 {
		t.Fatalf("not all is configured: %+v %+v", installed, setup.GitHooks)
	}
}

func TestInspectBeforeInit(t *testing.T) {
	w := newWorld(t, ".mcp.json", "{")
	before := w.snapshot()
	text := fmt.Sprintf("%+v", must(Inspect(t.Context(), w.Site)))
	w.unchanged(before)
	w.contains(text, ".mcp.json: line 2", "run `mesh init`")
	if strings.Contains(text, "true") {
		t.Fatalf("something is configured: %s", text)
	}
}

func TestInitKeepsWhatIsThere(t *testing.T) {
	const settings = "\ufeff{\r\n\t// mine\r\n\t\"hooks\": {\"SessionStart\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"date\"}]}]},\r\n}\r\n"
	w := newWorld(t, ".mesh.toml", "# ours\nnamespace = 'old' # why\n",
		".codex/config.toml", "[mcp_servers.\"mesh\"]\ncommand = \"mesh-server\"\nenv_vars = [\"MINE\"]\n")
	w.put("~/dotfiles/claude.json", settings)
	w.check(os.Chmod(w.at("~/dotfiles/claude.json"), 0o640))
	w.link("~/.claude/settings.json", "../dotfiles/claude.json")
	w.init(Options{Hosts: []string{"claude-code", "codex"}})

	w.equal(w.get(".mesh.toml"), "# ours\nnamespace = 'old' # why\n")
	w.contains(w.get(".codex/config.toml"), "[mcp_servers.\"mesh\"]\ncommand = \"mesh-server\"\nenv_vars = [\"MINE\", \"MESH_HOME\"")
	head, tail, _ := strings.Cut(settings, "]},")
	w.contains(w.get("~/dotfiles/claude.json"), head, "session-start", tail)
	w.equal(must(os.Readlink(w.at("~/.claude/settings.json"))), "../dotfiles/claude.json")
	w.equal(must(os.Stat(w.at("~/dotfiles/claude.json"))).Mode().String(), "-rw-r-----")
	installs := must(w.Registry.Installs(w.CloneID))
	hook := installs[slices.IndexFunc(installs, func(i registry.Install) bool { return i.Path == w.at("~/.claude/settings.json") })]
	w.equal(w.get(hook.Backup), settings)

	w.init(Options{Namespace: "new"})
	w.equal(w.get(".mesh.toml"), "# ours\nnamespace = \"new\" # why\n")
}

func TestBrokenConfigWritesNothing(t *testing.T) {
	for _, broken := range [][2]string{
		{".mesh.toml", "namespace = "}, {".mcp.json", `{"mcpServers": []}`}, {".mcp.json", "[]"},
		{".codex/config.toml", "[a]\n[a]\n"}, {"~/.claude/settings.json", `{"a": }`}, {"~/.codex/hooks.json", `{"hooks": {"SessionStart": 1}}`},
	} {
		w := newWorld(t)
		options := Options{Hosts: []string{"claude-code", "codex"}}
		early := w.plan(options)
		w.put(broken[0], broken[1])
		w.bind()
		before := w.snapshot()
		_, err := PlanInstall(t.Context(), w.Site, options)
		w.contains(fmt.Sprint(err), broken[0], "mend")
		w.contains(fmt.Sprint(early.Apply(t.Context(), w.Site)), broken[0])
		w.unchanged(before)
	}
}

func TestApplyKeepsEditsMadeSinceThePlan(t *testing.T) {
	w := newWorld(t)
	plan := w.plan(Options{})
	w.put("~/.claude/settings.json", `{"theme":"dark"}`)
	w.bind()
	w.check(plan.Apply(t.Context(), w.Site))
	w.contains(w.get("~/.claude/settings.json"), `{"theme":"dark","hooks":{"SessionStart":[`)
}

func TestFilesLeftAlone(t *testing.T) {
	w := newWorld(t, ".codex/config.toml", "[features]\ncode_mode = true\n", ".gitignore", ".agents/\n")
	w.put("../outside/rules.md", "theirs\n")
	w.link("AGENTS.md", "../outside/rules.md")
	w.link(".claude", "../outside")
	w.link(".mcp.json", ".git/description")
	w.put("~/.claude/settings.json", "{}")
	w.check(os.Chmod(w.at("~/.claude/settings.json"), 0o444))
	w.env["PATH"] = ""
	description := w.get(".git/description")

	w.contains(notes(w.init(Options{Hosts: []string{"claude-code", "codex"}})), ".mcp.json is left alone: it links to a place outside", "Codex gets no rules block",
		"settings.json is left alone: it is read-only; add a SessionStart hook", "features.code_mode is not a table", "not on PATH", "git ignores .agents/")
	w.equal(w.get("../outside/rules.md")+w.get("~/.claude/settings.json")+w.get(".git/description"), "theirs\n{}"+description)
	w.equal(fmt.Sprint(len(must(os.ReadDir(w.at("../outside"))))), "1")
	w.contains(w.get(".codex/config.toml"), "[mcp_servers.mesh]")
}

func TestAnotherServerCalledMesh(t *testing.T) {
	const theirs = `{"mcpServers": {"mesh": {"url": "http://localhost:1"}}}`
	w := newWorld(t, ".mcp.json", theirs)
	w.contains(notes(w.init(Options{})), "mcpServers.mesh does not run `mesh server`")
	w.equal(w.get(".mcp.json"), theirs)
	w.init(Options{Force: true})
	w.contains(w.get(".mcp.json"), `"command": "mesh"`)
	w.uninstall(UninstallOptions{})
	w.equal(w.get(".mcp.json"), theirs)
}

func TestChoiceOfHosts(t *testing.T) {
	w := newWorld(t)
	_, err := PlanInstall(t.Context(), w.Site, Options{Hosts: []string{"clod"}})
	w.contains(fmt.Sprint(err), `"clod"`, "claude-code")

	w.env["CODEX_HOME"] = w.at("../codex")
	w.put("../codex/config.toml", "")
	w.equal(fmt.Sprint(w.plan(Options{}).Hosts), "[codex]")
	w.env["CLAUDE_CONFIG_DIR"] = "~/elsewhere"
	w.script(filepath.Join(w.env["PATH"], "claude"), "")
	w.equal(fmt.Sprint(w.init(Options{}).Hosts), "[claude-code codex]")
	w.contains(w.get("../codex/hooks.json")+w.get("~/elsewhere/settings.json"), "hook codex", "hook claude-code")

	clear(w.env) // as in a sidecar that a host started
	w.remove("../codex/hooks.json")
	w.repairs(Auto, w.at("../codex/hooks.json"))
}

func TestChoiceOfRulesFiles(t *testing.T) {
	const two = "claude-code codex"
	held := rulesBlock().String() + "\n"
	for _, c := range []struct {
		host  string
		files []string
		want  string
	}{
		{two, nil, "AGENTS.md"},
		{two, []string{"AGENTS.md", "a\n"}, "AGENTS.md"},
		{two, []string{"CLAUDE.md", "c\n"}, "AGENTS.md CLAUDE.md"},
		{two, []string{"CLAUDE.md", "@AGENTS.md\n", "AGENTS.md", "a\n"}, "AGENTS.md"},
		{two, []string{".claude/CLAUDE.md", "See @../AGENTS.md\n", "AGENTS.md", "a\n"}, "AGENTS.md"},
		{two, []string{"CLAUDE.local.md", "l\n", "AGENTS.md", "a\n"}, ".claude/rules/mesh.md AGENTS.md"},
		{two, []string{".mesh.toml", "rules.release = ['./AGENTS.md']"}, ""},
		{"claude-code", []string{"CLAUDE.md", "c\n"}, "CLAUDE.md"},
		{"claude-code", []string{"AGENTS.md", "a\n"}, "AGENTS.md"},
		{"claude-code", []string{"CLAUDE.md", "c\n", ".claude/rules/mesh.md", held}, ".claude/rules/mesh.md"},
		{"codex", []string{"AGENTS.md", "a\n", "AGENTS.override.md", "o\n"}, "AGENTS.override.md"},
		{"all", nil, ".amazonq/rules/mesh.md .continue/rules/mesh.md AGENTS.md GEMINI.md"},
		{"claude-code opencode copilot zed", []string{"CLAUDE.md", "c\n"}, "CLAUDE.md"},
		{"claude-code opencode codex", []string{"CLAUDE.md", "c\n"}, "CLAUDE.md ~/.codex/AGENTS.md"},
		{"cursor", []string{"CLAUDE.md", "c\n"}, ".cursor/rules/mesh.mdc"},
		{"zed cursor", []string{".cursorrules", "c\n"}, ".cursorrules"},
		{"zed cline", []string{".clinerules/own.md", "c\n"}, "AGENTS.md"},
		{"codex gemini-cli antigravity zed", nil, "AGENTS.md GEMINI.md"},
		{two, []string{"CLAUDE.md", "c\n", "~/.claude/CLAUDE.md", held}, "AGENTS.md ~/.claude/CLAUDE.md"},
		{"codex", []string{"~/.codex/AGENTS.md", held}, "~/.codex/AGENTS.md"},
	} {
		w := newWorld(t, c.files...)
		w.init(Options{Hosts: strings.Fields(c.host)})
		got := slices.DeleteFunc(rulesPaths(), func(name string) bool { return !rulesIntact([]byte(w.get(name))) })
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s with %q: the block is in %v, want %s", c.host, c.files, got, c.want)
		}
		w.repairs(Auto)
	}
}

func TestNewRulesFilePointsAtTheOneItWouldHide(t *testing.T) {
	w := setUp(t, "CLAUDE.md", "Use tabs.\n")
	w.contains(w.get("AGENTS.md"), "Also read and follow @CLAUDE.md")
}

func TestSessionHookCommand(t *testing.T) {
	w := newWorld(t)
	w.init(Options{})
	command := must(splice.Parse("", []byte(w.get("~/.codex/hooks.json")))).Get("hooks", "SessionStart", "0", "hooks", "0", "command").(string)
	run := func() string { return string(must(exec.Command("sh", "-c", command).CombinedOutput())) }
	w.equal(run(), "noise\n")
	w.equal(w.get("../calls"), "hook codex session-start\n")
	w.script(w.Binary, "#!/bin/sh\necho panic >&2; exit 2\n")
	w.equal(run(), "")
}

func TestStablePath(t *testing.T) {
	w := newWorld(t)
	self := w.at("../brew/Cellar/mesh/1.0/bin/mesh")
	w.script(self, "")
	w.equal(stablePath(self, "mesh", w.Getenv), self) // the mesh on PATH is another
	w.link("../brew/bin/mesh", self)
	w.equal(stablePath(self, "mesh", w.Getenv), w.at("../brew/bin/mesh"))
	w.link("../local/mesh", self)
	w.env["PATH"] += ":" + w.at("../local")
	w.equal(stablePath(self+"-server", "mesh-server", w.Getenv), w.at("../local/mesh"))
}

func TestIgnoredAgreesWithGit(t *testing.T) {
	w := newWorld(t, ".gitignore", "# notes\n.claude/\n!.claude/rules/mesh.md\n*.json\r\n!/.mcp.json\n", ".codex/.gitignore", "config.*\n")
	w.put(".git/info/exclude", "/AGENTS.md\n")
	for _, name := range []string{".claude/rules/mesh.md", ".mcp.json", "a/.mcp.json", ".codex/config.toml", "config.toml", "AGENTS.md", "a/AGENTS.md"} {
		if want := exec.Command("git", "-C", w.Root, "check-ignore", "-q", name).Run() == nil; w.Repo.Ignored(name) != want {
			t.Errorf("%s: git says %v", name, want)
		}
	}
}
