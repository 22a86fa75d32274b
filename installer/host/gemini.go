package host

import "time"

func geminiCLI() Host {
	const settings = "~/.gemini/settings.json"
	const named = "mcp_mesh_(" + sessionTools + ")" // it tells its servers of no session
	return Host{
		// Its folder is no sign, since Antigravity shares it.
		ID: "gemini-cli", Name: "Gemini CLI", Programs: []string{"gemini"}, Signs: []string{settings},
		Moves:  []Move{{"~/.gemini", "GEMINI_CLI_HOME", ".gemini"}},
		Server: server(settings, ".gemini/settings.json"),
		Allow:  Entry{User: "~/.gemini/policies/mesh.toml", Text: "[[rule]]\nmcpName = \"mesh\"\ntoolName = \"*\"\ndecision = \"allow\"\npriority = 100\n"},
		Skills: []string{".agents/skills", "~/.agents/skills"},
		Hooks: Hooks{
			File: settings, Unit: time.Millisecond, Shell: "^run_shell_command$", entry: grouped, naming: naming{named, "tool_input"},
			deny: func(reason string) any { return decision{"deny", reason} },
			On: map[Event]Hook{
				SessionStart: {"SessionStart", "", nested},
				Prompt:       {"BeforeAgent", "", nested},
				PreTool:      {"BeforeTool", "^(write_file|replace|" + named + ")$", nil},
				// Its shell switches git's hooks off, so this is the only word of a commit.
				PostTool:   {"AfterTool", "^(write_file|replace|exit_plan_mode|ask_user|run_shell_command)$", nested},
				Stop:       {"AfterAgent", "", anotherTurn},
				SessionEnd: {"SessionEnd", "", nil},
			},
		},
		Trust:   Trust{Always: "trust the folder that you start it in, or it runs no server and no hook"},
		Rules:   []RulesFile{create("GEMINI.md"), create("~/.gemini/GEMINI.md")},
		Imports: true,
	}
}
