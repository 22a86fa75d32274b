package host

import "time"

func claudeCode() Host {
	const edits = "Edit|Write|MultiEdit|NotebookEdit"
	// Its server keeps the id of the session that /clear has ended.
	const mail = "mcp__mesh__mesh_message|mcp__mesh__mesh_agents"
	entry := server("~/.claude.json", ".mcp.json", stdio())
	entry.Options = []Setting{{"alwaysLoad", true}}
	return Host{
		ID: "claude-code", Name: "Claude Code", Programs: []string{"claude"}, Signs: []string{"~/.claude"},
		Moves:  []Move{{"~/.claude", "CLAUDE_CONFIG_DIR", ""}, {"~/.claude.json", "CLAUDE_CONFIG_DIR", ".claude.json"}},
		Server: entry,
		Allow:  Entry{User: "~/.claude/settings.json", Key: "permissions", Options: []Setting{{"allow", []string{"mcp__mesh"}}}},
		Skills: []string{".claude/skills", "~/.claude/skills"},
		Hooks: Hooks{
			File: "~/.claude/settings.json", Unit: time.Second, Shell: "Bash", entry: grouped, deny: nestedDenial,
			Waking: claudeWaking(), naming: naming{mail, "updatedInput"},
			On: map[Event]Hook{
				SessionStart:  {"SessionStart", "", nested},
				SubagentStart: {"SubagentStart", "", nested},
				Prompt:        {"UserPromptSubmit", "", nested},
				PreTool:       {"PreToolUse", edits + "|" + mail, nested},
				PostTool:      {"PostToolUse", edits + "|ExitPlanMode|AskUserQuestion", nested},
				Stop:          {"Stop", "", anotherTurn},
				Idle:          {"Stop", "", bare},
				SessionEnd:    {"SessionEnd", "", nil},
			},
		},
		Trust: Trust{Project: `trust this folder, and say yes to the "mesh" server of .mcp.json (the default answer is no)`},
		Rules: []RulesFile{
			{Path: "AGENTS.md", HiddenBy: []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"}, Create: true},
			{Path: "CLAUDE.md"}, {Path: ".claude/CLAUDE.md"}, create(".claude/rules/mesh.md"),
			{Path: "~/.claude/CLAUDE.md"}, create("~/.claude/rules/mesh.md"),
		},
		Imports: true,
	}
}
