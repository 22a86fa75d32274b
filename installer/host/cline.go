package host

import "runtime"

func cline() Host {
	return Host{
		ID:       "cline",
		Name:     "Cline",
		Programs: []string{"cline"},
		Signs:    []string{"~/.cline", vsCodeProfile() + "/globalStorage/saoudrizwan.claude-dev"},
		Moves:    []Move{{Path: "~/.cline/data", Variable: "CLINE_DATA_DIR"}},
		Server:   server("~/.cline/data/settings/cline_mcp_settings.json", ""),
		Skills:   []string{".cline/skills", "~/.cline/skills"},
		// It has no matchers, so the tool hooks run on every call. It drops what any other hook prints.
		Hooks: Hooks{
			File:         "~/Documents/Cline/Hooks",
			RepeatsStart: true,
			scripts:      scriptPerEvent,
			On: map[Event]Hook{
				SessionStart: {Name: "TaskStart"},
				Prompt:       {Name: "UserPromptSubmit"},
				PreTool:      {Name: "PreToolUse", output: clineContext},
				PostTool:     {Name: "PostToolUse", output: clineContext},
				Stop:         {Name: "TaskComplete"},
			},
		},
		Trust: Trust{Hooks: "switch hooks on in its settings"},
		Rules: []RulesFile{
			create("AGENTS.md"),
			create(".cline/rules/mesh.md"),
			create("~/.cline/rules/mesh.md"),
		},
	}
}

func scriptPerEvent(h Host, _ string, command func(Call) string, guard bool) (scripts []Script) {
	for _, call := range h.Calls(guard) {
		script := Script{Name: call.Name, Comment: "#", Head: "#!/bin/sh\n", Body: command(call) + "\n"}
		if runtime.GOOS == "windows" {
			script.Name += ".ps1"
			script.Head = "\ufeff" // or Windows PowerShell would not read the path as UTF-8
		}
		scripts = append(scripts, script)
	}
	return scripts
}

func clineContext(_, text string) any {
	return struct {
		Cancel bool   `json:"cancel"`
		Text   string `json:"contextModification"`
	}{Text: text}
}
