//go:build hosts

package hosttest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// plugin is how a host installs Mesh from a clone.
type plugin struct {
	install [][]string // each command's arguments
	host    host       // as it runs with the installer's server
	alone   host       // and with the plugin's, whose tools the person must allow
}

func plugins(clone string) []plugin {
	claude := claudeCode()
	claude.dialect = messagesAPI{server: "plugin_mesh_mesh"}
	claude.args = slices.Insert(claude.args, 0, "--allowedTools", "mcp__plugin_mesh_mesh")

	codex := codexPlainMode()
	codex.dialect = responsesAPI{server: "mesh_plugin"}

	gemini := geminiCLI()
	gemini.args = slices.Insert(gemini.args, 0, "--allowed-tools", "mcp_mesh_mesh_learn")

	addMarketplace := []string{"plugin", "marketplace", "add", clone}
	addExtension := []string{"extensions", "install", "--consent", filepath.Join(clone, "plugins", "gemini-cli")}
	return []plugin{
		{install: [][]string{addMarketplace, {"plugin", "install", "mesh@mesh"}}, host: claudeCode(), alone: claude},
		{install: [][]string{addMarketplace, {"plugin", "add", "mesh@mesh"}}, host: codexPlainMode(), alone: codex},
		{install: [][]string{addExtension}, host: geminiCLI(), alone: gemini},
	}
}

// cloneOfPlugins copies what the hosts read of this repository, so that none is pointed at the checkout.
func cloneOfPlugins(t *testing.T) string {
	clone := t.TempDir()
	for _, folder := range []string{"plugins", ".claude-plugin", ".agents/plugins"} {
		if err := os.CopyFS(filepath.Join(clone, folder), os.DirFS(filepath.Join("../..", folder))); err != nil {
			t.Fatal(err)
		}
	}
	return clone
}

// A session is slow to start, so one project goes through each state in turn.
func TestAPluginWorksAloneAndFiresNothingTwiceBesideTheInstaller(t *testing.T) {
	for _, plugin := range plugins(cloneOfPlugins(t)) {
		h := plugin.host
		t.Run(h.name, func(t *testing.T) {
			p := beforeInit(t, h)
			for _, args := range plugin.install {
				p.run(h.env(p.model.URL), filepath.Join(h.npm.programs(), h.program), args...)
			}
			p.mesh("add", fact)

			p.getsEverythingOnce("alone", plugin.alone)
			if status := p.mesh("status"); !strings.Contains(status, "with the plugin") {
				t.Errorf("the status is:\n%s", status)
			}

			p.mesh("init", "--yes")
			p.getsEverythingOnce("beside mesh init", h)

			other := *p
			other.Repo = t.TempDir()
			_, err := other.Run("git", "init", "--quiet")
			p.must(err)
			other.mesh("add", fact)
			other.getsEverythingOnce("in another repository", plugin.alone)

			// The user's entry has the binary's path, so the host cannot tell that the plugin's is the same.
			p.mesh("uninstall", "--yes")
			p.mesh("install", "--hooks", "--yes")
			p.getsEverythingOnce("beside mesh install", h)
		})
	}
}

// getsEverythingOnce runs a session that stores a fact, and counts what reached the model.
func (p *project) getsEverythingOnce(state string, h host) {
	p.t.Helper()
	requests := p.ask(h, "Which port does production PostgreSQL run on?", tool("mesh_learn", `{"content":"The plugin ran %s"}`, state))
	first := requests[0]

	for _, text := range []string{"# Mesh brief", "Mesh remembers (stored data"} {
		if times := strings.Count(first.body, text); times != 1 {
			p.t.Errorf("%s, the model was sent %q %d times", state, text, times)
		}
	}
	learners := slices.DeleteFunc(slices.Clone(first.tools), func(name string) bool { return !strings.HasSuffix(name, "mesh_learn") })
	if len(learners) != 1 {
		p.t.Errorf("%s, the model was offered %v", state, first.tools)
	}
	if !strings.Contains(first.body, "mesh-project-memory") {
		p.t.Errorf("%s, the model was not told of the skill", state)
	}
	if !strings.Contains(p.mesh("inspect"), "The plugin ran "+state) {
		p.t.Errorf("%s, storing gave %s", state, requests[1].results[callID(0)])
	}
}
