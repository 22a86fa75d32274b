//go:build hosts

package hosttest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const continueConfig = `name: Mine
version: 1.0.0
schema: v1
models:
  - name: scripted
    provider: openai
    model: scripted
    apiKey: scripted
    apiBase: %s/v1
    capabilities: [tool_use]
`

func continueCLI() host {
	return host{
		name: "Continue CLI", id: "continue-cli", npm: "@continuedev/cli@1.5.47", rules: ".continue/rules/mesh.md",
		program: "cn", args: []string{"--auto", "--print"}, // the first stands in for the dialog before each tool
		env: func(string) []string { return []string{"CONTINUE_METRICS_ENABLED=0"} },
		files: func(model string) map[string]string {
			return map[string]string{".continue/config.yaml": fmt.Sprintf(continueConfig, model)}
		},
		dialect: chatAPI{},
	}
}

func TestContinuesCLIHasTheToolsUntilMeshIsUninstalled(t *testing.T) {
	h := continueCLI()
	p := newProject(t, h)
	p.mesh("task", "add", title)

	first, results := p.session(h, tool("mesh_project_brief", "{}"), tool("mesh_learn", `{"content":%q}`, fact))
	for _, want := range []string{"mesh-project-memory", rule(p, h)} {
		if !strings.Contains(first.body, want) {
			t.Errorf("the model was not sent %q", want)
		}
	}
	var reply recalled
	if p.decode(p.mesh("ask", question, "--json"), &reply); !reply.isFactFrom(h.id) || !strings.Contains(results[0], title) {
		t.Errorf("the model was offered %v, and told %s", first.tools, results)
	}

	p.mesh("uninstall", "--yes")
	config, err := os.ReadFile(filepath.Join(p.Home, ".continue", "config.yaml"))
	p.must(err)
	if after, _ := p.session(h); after.offers("mesh_recall") || string(config) != fmt.Sprintf(continueConfig, p.model.URL) {
		t.Errorf("the model is still offered %v, with the settings:\n%s", after.tools, config)
	}
}
