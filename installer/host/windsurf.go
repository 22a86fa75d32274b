package host

import "time"

// windsurf is now Devin Desktop. These are the files of its agent, Devin Local, whose hooks follow Claude Code's.
func windsurf() Host {
	folder := dotConfig() + "/devin"
	const edits = "^(edit|write)$"
	return Host{
		ID:       "windsurf",
		Name:     "Windsurf",
		Programs: []string{"windsurf", "devin"},
		Signs:    []string{folder, "~/.codeium/windsurf"},
		Server:   server(folder+"/mcp_config.json", ".devin/mcp_config.json"),
		Skills:   []string{".agents/skills", folder + "/skills"},
		Hooks: Hooks{
			File:  folder + "/config.json",
			Unit:  time.Second,
			Read:  "^read$",
			Shell: "^exec$",
			entry: claudeEntry,
			deny:  func(reason string) any { return decision{Decision: "block", Reason: reason} },
			On: map[Event]Hook{
				SessionStart: {Name: "SessionStart", output: claudeContext},
				Prompt:       {Name: "UserPromptSubmit", output: claudeContext},
				PreTool:      {Name: "PreToolUse", Matcher: edits, output: claudeContext},
				PostTool:     {Name: "PostToolUse", Matcher: edits, output: claudeContext},
				PostShell:    {Name: "PostToolUse", Matcher: "^exec$", output: claudeContext},
				Stop:         {Name: "Stop", output: anotherTurn},
				SessionEnd:   {Name: "SessionEnd"},
			},
		},
		Rules: []RulesFile{
			create("AGENTS.md"),
			{Path: ".devin/rules/mesh.md", Create: true, Head: alwaysOn},
			create(folder + "/AGENTS.md"),
		},
	}
}
