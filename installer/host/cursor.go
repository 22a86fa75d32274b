package host

import "time"

func cursor() Host {
	return Host{
		ID:       "cursor",
		Name:     "Cursor",
		Programs: []string{"cursor", "cursor-agent"},
		Signs:    []string{"~/.cursor"},
		Server:   server("~/.cursor/mcp.json", ".cursor/mcp.json"),
		Skills:   []string{".agents/skills", ".claude/skills", "~/.cursor/skills"},
		Hooks: Hooks{
			File:  "~/.cursor/hooks.json",
			Top:   []Setting{{"version", 1}},
			Unit:  time.Second,
			Read:  "Read",
			Shell: "Shell",
			entry: cursorEntry,
			deny:  func(reason string) any { return cursorAnswer{Permission: "deny", Reason: reason} },
			On: map[Event]Hook{
				SessionStart: {Name: "sessionStart", output: cursorContext},
				Prompt:       {Name: "beforeSubmitPrompt", output: cursorContext},
				PreTool:      {Name: "preToolUse", Matcher: "Write", output: cursorContext},
				PostTool:     {Name: "postToolUse", Matcher: "Write", output: cursorContext},
				PostShell:    {Name: "postToolUse", Matcher: "Shell", output: cursorContext},
				ToolFailure:  {Name: "postToolUseFailure", Matcher: "Shell", output: cursorContext},
				Stop:         {Name: "stop", output: func(_, text string) any { return cursorAnswer{FollowUp: text} }},
				SessionEnd:   {Name: "sessionEnd"},
			},
		},
		Trust: Trust{Project: `switch the "mesh" server on when it asks`},
		// The user's own rules are set in the app.
		Rules: []RulesFile{
			create("AGENTS.md"),
			{Path: ".cursor/rules/mesh.mdc", Create: true, Head: alwaysApply},
			{Path: ".cursorrules"},
		},
	}
}

func cursorEntry(hook Hook, command string, timeout int64) ([]string, any) {
	type entry struct {
		Matcher string `json:"matcher,omitempty"`
		Command string `json:"command"`
		Timeout int64  `json:"timeout"`
	}
	return []string{"hooks", hook.Name}, entry{Matcher: hook.Matcher, Command: command, Timeout: timeout}
}

type cursorAnswer struct {
	Context    string `json:"additional_context,omitempty"`
	FollowUp   string `json:"followup_message,omitempty"`
	Permission string `json:"permission,omitempty"`
	Reason     string `json:"agent_message,omitempty"`
}

func cursorContext(_, text string) any { return cursorAnswer{Context: text} }
