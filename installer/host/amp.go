package host

import _ "embed"

func amp() Host {
	const folder = "~/.config/amp"
	entry := server(folder+"/settings.json", ".amp/settings.json")
	entry.Within = "amp.mcpServers"
	entry.Key = "mesh"
	return Host{
		ID:       "amp",
		Name:     "Amp",
		Programs: []string{"amp"},
		Signs:    []string{folder},
		Instead:  map[string]string{entry.User: entry.User + "c", entry.Project: entry.Project + "c"},
		Server:   entry,
		Skills:   []string{".agents/skills", ".claude/skills", "~/.agents/skills", "~/.claude/skills"},
		// It runs no commands on events. The plugin does, and speaks to Mesh as Claude Code would.
		Hooks: Hooks{
			File:    folder + "/plugins",
			scripts: ampPlugin,
			On: map[Event]Hook{
				SessionStart: {Name: "SessionStart", output: claudeContext},
				Prompt:       {Name: "UserPromptSubmit", output: claudeContext},
				PostTool:     {Name: "PostToolUse"},
				Stop:         {Name: "Stop", output: claudeContext},
			},
		},
		Trust: Trust{Project: "run `amp mcp approve mesh` in this folder"},
		Rules: []RulesFile{
			create("AGENTS.md"),
			{Path: "CLAUDE.md", HiddenBy: []string{"AGENTS.md", "AGENT.md"}},
			create(folder + "/AGENTS.md"),
		},
	}
}

//go:embed amp/lifecycle.js
var ampLifecycle string

func ampPlugin(h Host, binary string, _ func(Call) string, guard bool) []Script {
	return []Script{{Name: "mesh.ts", Comment: "//", Body: pluginStart(h, binary, guard) + ampLifecycle}}
}
