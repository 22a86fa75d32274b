package installer

import (
	"strings"
	"testing"
)

const continueConfig = "~/.continue/config.yaml"

func TestContinuesSettingsAreNeverBegun(t *testing.T) {
	w := newWorld(t)
	plan := w.init(Options{Hosts: []string{"continue-cli"}})
	w.contains(strings.Join(plan.Notes, "\n"), "run `cn` and set up a model")
	w.equal(w.get(continueConfig), "")
}

func TestContinuesEntryIsFoundByItsName(t *testing.T) {
	w := newWorld(t)
	w.put(continueConfig, "name: mine\n")
	w.install(Options{Hosts: []string{"continue-cli"}})
	const other = "  - name: other\n    command: other\n"
	w.edit(continueConfig, "mcpServers:\n", "mcpServers:\n"+other)
	w.edit(continueConfig, "/mesh", "/gone/mesh")

	w.install(Options{Hosts: []string{"continue-cli"}})
	w.equal(w.inspected("continue-cli").Server.Command[0], w.Binary)
	w.uninstall(UninstallOptions{})
	w.equal(w.get(continueConfig), "name: mine\nmcpServers:\n"+other)
}

func TestAmpsKeyKeepsItsDot(t *testing.T) {
	w := newWorld(t)
	w.init(Options{Hosts: []string{"amp"}})
	w.contains(w.get(".amp/settings.json"), `"amp.mcpServers": {`)
}

func TestKirosMatcherOfTheFirstReleaseIsWidened(t *testing.T) {
	const file, matcher = "~/.kiro/hooks/mesh.json", `"fs_write|fs_append|str_replace"`
	w := newWorld(t)
	for before, after := range map[string]string{`"fs_write"`: matcher, `"my_tool"`: `"my_tool"`} {
		w.init(Options{Hosts: []string{"kiro"}})
		w.edit(file, matcher, before)
		w.init(Options{Hosts: []string{"kiro"}})
		w.contains(w.get(file), after)
		w.remove(w.at(file))
	}
}
