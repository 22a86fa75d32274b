package host

import "time"

func kiro() Host {
	return Host{
		ID:       "kiro",
		Name:     "Kiro",
		Programs: []string{"kiro", "kiro-cli"},
		Signs:    []string{"~/.kiro"},
		Server:   server("~/.kiro/settings/mcp.json", ".kiro/settings/mcp.json"),
		Skills:   []string{".kiro/skills", "~/.kiro/skills"},
		// It has no guard: only a failing exit code denies a tool, and Mesh's hooks never fail.
		Hooks: Hooks{
			File:  "~/.kiro/hooks/mesh.json",
			Top:   []Setting{{"version", "v1"}},
			Unit:  time.Second,
			entry: kiroEntry,
			On: map[Event]Hook{
				SessionStart: {Name: "SessionStart", output: plainText},
				Prompt:       {Name: "UserPromptSubmit", output: plainText},
				PostTool:     {Name: "PostToolUse", Matcher: "fs_write|fs_append|str_replace", FormerMatcher: "fs_write"},
				Stop:         {Name: "Stop"},
			},
		},
		Rules: []RulesFile{
			create("AGENTS.md"),
			create(".kiro/steering/mesh.md"),
			create("~/.kiro/steering/mesh.md"),
		},
	}
}

func kiroEntry(hook Hook, command string, timeout int64) ([]string, any) {
	type entry struct {
		Name    string  `json:"name"`
		Trigger string  `json:"trigger"`
		Matcher string  `json:"matcher,omitempty"`
		Action  handler `json:"action"`
		Timeout int64   `json:"timeout"`
	}
	return []string{"hooks"}, entry{
		Name:    "mesh-" + hook.Name,
		Trigger: hook.Name,
		Matcher: hook.Matcher,
		Action:  handler{Type: "command", Command: command},
		Timeout: timeout,
	}
}
