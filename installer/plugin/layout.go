package plugin

import (
	"mesh/installer/host"
	"mesh/installer/shell"
)

const (
	name        = "mesh"
	description = "One local memory, task ledger and changelog for the coding agents on a repository. Needs mesh on PATH."
	author      = "The Mesh project"
)

// layout is what a host wants of a plugin, beyond what the installer knows of it.
type layout struct {
	host     string
	manifest string         // its path in the plugin's folder
	about    []host.Setting // the manifest's further fields

	serverName string
	server     []host.Setting // the MCP entry's further fields

	command    func(host.Call) string
	windowsKey string // the key of a hook's command for Windows, if it can have one

	marketplace string // the repository's file that lists the plugin, if the host installs from one
	listing     []host.Setting
}

func layouts() []layout { return []layout{claudeCode(), codex(), geminiCLI()} }

func claudeCode() layout {
	const id = "claude-code"
	type listed struct {
		Name        string `json:"name"`
		Source      string `json:"source"`
		Description string `json:"description"`
	}
	return layout{
		host:       id,
		manifest:   ".claude-plugin/plugin.json",
		about:      []host.Setting{set("author.name", author)},
		serverName: name,
		// It gives a plugin's server a name of its own, so the installer's entry does not replace it.
		server:      []host.Setting{set("env."+host.PluginVariable, id)},
		command:     shell.OnPath, // on Windows it runs hooks in Git Bash
		marketplace: ".claude-plugin/marketplace.json",
		listing: []host.Setting{
			set("name", name),
			set("description", description),
			set("owner.name", author),
			set("plugins", []listed{{Name: name, Source: "./" + folderOf(id), Description: description}}),
		},
	}
}

func codex() layout {
	const id = "codex"
	type source struct {
		Kind string `json:"source"`
		Path string `json:"path"`
	}
	type listed struct {
		Name   string `json:"name"`
		Source source `json:"source"`
	}
	return layout{
		host:     id,
		manifest: ".codex-plugin/plugin.json",
		// Under the installer's name, it would be hidden by the disabled entry that holds the permission.
		serverName:  name + "_plugin",
		server:      []host.Setting{set("env."+host.PluginVariable, id)},
		command:     shell.OnPath,
		windowsKey:  "commandWindows",
		marketplace: ".agents/plugins/marketplace.json",
		listing: []host.Setting{
			set("name", name),
			set("plugins", []listed{{Name: name, Source: source{Kind: "local", Path: "./" + folderOf(id)}}}),
		},
	}
}

// geminiCLI has one command for bash and PowerShell. The installer's MCP entry replaces one of the same name.
func geminiCLI() layout {
	return layout{host: "gemini-cli", manifest: "gemini-extension.json", serverName: name, command: portableCommand}
}

func portableCommand(call host.Call) string {
	if !shell.IsPortable(call) {
		return "exit 0"
	}
	return shell.Portable("mesh", call)
}
