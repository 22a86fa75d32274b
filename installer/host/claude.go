package host

import "time"

func claudeCode() Host {
	const edits = "Edit|Write|MultiEdit|NotebookEdit"
	// After /clear its server still has the old session's id, so a hook gives these tools the new one.
	// A plugin's tools have longer names.
	const mail = "mcp__mesh__mesh_message|mcp__mesh__mesh_agents|mcp__plugin_mesh_mesh__mesh_message|mcp__plugin_mesh_mesh__mesh_agents"
	entry := server("~/.claude.json", ".mcp.json", stdio())
	entry.Options = []Setting{{"alwaysLoad", true}}
	return Host{
		ID:       "claude-code",
		Name:     "Claude Code",
		Programs: []string{"claude"},
		Signs:    []string{"~/.claude"},
		Moves: []Move{
			{Path: "~/.claude", Variable: "CLAUDE_CONFIG_DIR"},
			{Path: "~/.claude.json", Variable: "CLAUDE_CONFIG_DIR", Below: ".claude.json"},
		},
		Server: entry,
		Allow:  Entry{User: "~/.claude/settings.json", Key: "permissions", Options: []Setting{{"allow", []string{"mcp__mesh"}}}},
		Skills: []string{".claude/skills", "~/.claude/skills"},
		Hooks: Hooks{
			File:    "~/.claude/settings.json",
			Unit:    time.Second,
			Read:    "Read",
			Shell:   "Bash",
			entry:   claudeEntry,
			deny:    claudeDenial,
			Waking:  claudeWaking(),
			session: sessionArgument{tools: mail, field: "updatedInput"},
			On: map[Event]Hook{
				SessionStart:  {Name: "SessionStart", output: claudeContext},
				SubagentStart: {Name: "SubagentStart", output: claudeContext},
				Prompt:        {Name: "UserPromptSubmit", output: claudeContext},
				PreTool:       {Name: "PreToolUse", Matcher: edits + "|" + mail, output: claudeContext},
				PostTool:      {Name: "PostToolUse", Matcher: edits + "|ExitPlanMode|AskUserQuestion", output: claudeContext},
				PostShell:     {Name: "PostToolUse", Matcher: "Bash", output: claudeContext},
				ToolFailure:   {Name: "PostToolUseFailure", Matcher: "Bash", output: claudeContext},
				Stop:          {Name: "Stop", output: anotherTurn},
				Idle:          {Name: "Stop", output: plainText},
				SessionEnd:    {Name: "SessionEnd"},
			},
		},
		Plugin: Plugin{File: "~/.claude/settings.json", Key: []string{"enabledPlugins", pluginID}, DropsTwin: true},
		Trust:  Trust{Project: `trust this folder, and say yes to the "mesh" server of .mcp.json (the default answer is no)`},
		Rules: []RulesFile{
			{Path: "AGENTS.md", HiddenBy: []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"}, Create: true},
			{Path: "CLAUDE.md"},
			{Path: ".claude/CLAUDE.md"},
			create(".claude/rules/mesh.md"),
			{Path: "~/.claude/CLAUDE.md"},
			create("~/.claude/rules/mesh.md"),
		},
		Imports: true,
	}
}

// Claude Code wakes when a background hook exits with 2. A Go panic exits with 2 as well,
// so the shell sets the code, and only if Mesh has printed a notice.
func claudeWaking() Waking {
	return Waking{
		handler: handler{Rewake: true},
		ending:  " 2>/dev/null | grep . >&2 && exit 2 || exit 0",
		// `claude -p` would wait for the hook, and so would the other hosts that run Claude Code's.
		Possible: func(getenv func(string) string, pid string) bool {
			return getenv("CLAUDE_CODE_SESSION_ATTENDED") == "1" && getenv("CLAUDE_PID") == pid
		},
	}
}
