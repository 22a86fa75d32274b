package host

import _ "embed"

func openCode() Host {
	const folder = "~/.config/opencode"
	return Host{
		ID:       "opencode",
		Name:     "OpenCode",
		Programs: []string{"opencode"},
		Signs:    []string{folder},
		Instead:  map[string]string{"opencode.json": "opencode.jsonc", folder + "/opencode.json": folder + "/opencode.jsonc"},
		Server: Entry{
			User:    folder + "/opencode.json",
			Project: "opencode.json",
			Key:     "mcp.mesh",
			Switch:  "enabled",
			Env:     "environment",
			Launch:  []Setting{{"type", "local"}, {"command", []string{"mesh", "server"}}},
		},
		Skills: []string{".agents/skills", ".claude/skills", "~/.agents/skills", "~/.claude/skills"},
		// It runs no commands on events. The plugin does, and speaks to Mesh as Claude Code would.
		Hooks: Hooks{
			File:    folder + "/plugins",
			Shell:   "bash",
			scripts: openCodePlugin,
			deny:    claudeDenial,
			On: map[Event]Hook{
				SessionStart:  {Name: "SessionStart", output: claudeContext},
				SubagentStart: {Name: "SubagentStart", output: claudeContext},
				Prompt:        {Name: "UserPromptSubmit", output: claudeContext},
				PreTool:       {Name: "PreToolUse", Matcher: "read|edit|write|apply_patch", output: claudeContext},
				PostTool:      {Name: "PostToolUse", Matcher: "edit|write|apply_patch|bash|plan_exit|question", output: claudeContext},
				Stop:          {Name: "Stop", output: claudeContext},
				Idle:          {Name: "Stop", output: claudeContext},
				SessionEnd:    {Name: "SessionEnd"},
			},
		},
		Rules: []RulesFile{
			create("AGENTS.md"),
			{Path: "CLAUDE.md", HiddenBy: []string{"AGENTS.md"}},
			create(folder + "/AGENTS.md"),
			{Path: "~/.claude/CLAUDE.md", HiddenBy: []string{folder + "/AGENTS.md"}},
		},
	}
}

var (
	//go:embed opencode/tool.js
	openCodeTool string
	//go:embed opencode/lifecycle.js
	openCodeLifecycle string
	//go:embed opencode/guard.js
	openCodeGuard string
)

func openCodePlugin(h Host, binary string, _ func(Call) string, guard bool) []Script {
	common := pluginStart(h, binary, guard) + openCodeTool + "\n"
	if guard {
		return []Script{{Name: "mesh-guard.js", Comment: "//", Body: common + openCodeGuard}}
	}
	tools := "const sessionTools = /^mesh_(" + sessionTools + ")$/\n\n"
	return []Script{{Name: "mesh.js", Comment: "//", Body: common + tools + openCodeLifecycle}}
}
