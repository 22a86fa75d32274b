package host

import "time"

func kiro() Host {
	return Host{
		ID: "kiro", Name: "Kiro", Programs: []string{"kiro", "kiro-cli"}, Signs: []string{"~/.kiro"},
		Server: server("~/.kiro/settings/mcp.json", ".kiro/settings/mcp.json"),
		Skills: []string{".kiro/skills", "~/.kiro/skills"},
		// It has no guard: only a failing exit code denies a tool, and Mesh's hooks never fail.
		Hooks: Hooks{
			File: "~/.kiro/hooks/mesh.json", Top: []Setting{{"version", "v1"}}, Unit: time.Second, entry: kiroEntry,
			On: map[Event]Hook{
				SessionStart: {"SessionStart", "", bare},
				Prompt:       {"UserPromptSubmit", "", bare},
				PostTool:     {"PostToolUse", "fs_write", nil},
				Stop:         {"Stop", "", nil},
			},
		},
		Rules: []RulesFile{create("AGENTS.md"), create(".kiro/steering/mesh.md"), create("~/.kiro/steering/mesh.md")},
	}
}

func kiroEntry(hook Hook, command string, timeout int64) ([]string, any) {
	return []string{"hooks"}, struct {
		Name    string  `json:"name"`
		Trigger string  `json:"trigger"`
		Matcher string  `json:"matcher,omitempty"`
		Action  handler `json:"action"`
		Timeout int64   `json:"timeout"`
	}{"mesh-" + hook.Name, hook.Name, hook.Matcher, handler{Type: "command", Command: command}, timeout}
}
