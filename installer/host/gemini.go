package host

import "time"

func geminiCLI() Host {
	const settings = "~/.gemini/settings.json"
	// It tells its servers of no session, so a hook gives these tools one.
	const needSession = "mcp_mesh_(" + sessionTools + ")"
	return Host{
		ID:       "gemini-cli",
		Name:     "Gemini CLI",
		Programs: []string{"gemini"},
		// Its folder is no sign, since Antigravity shares it.
		Signs:  []string{settings},
		Moves:  []Move{{Path: "~/.gemini", Variable: "GEMINI_CLI_HOME", Below: ".gemini"}},
		Server: server(settings, ".gemini/settings.json"),
		Allow:  Entry{User: "~/.gemini/policies/mesh.toml", Text: "[[rule]]\nmcpName = \"mesh\"\ntoolName = \"*\"\ndecision = \"allow\"\npriority = 100\n"},
		Skills: []string{".agents/skills", "~/.agents/skills"},
		Hooks: Hooks{
			File:    settings,
			Unit:    time.Millisecond,
			Read:    "^read_file$",
			Shell:   "^run_shell_command$",
			entry:   claudeEntry,
			session: sessionArgument{tools: needSession, field: "tool_input"},
			deny:    func(reason string) any { return decision{Decision: "deny", Reason: reason} },
			On: map[Event]Hook{
				SessionStart: {Name: "SessionStart", output: claudeContext},
				Prompt:       {Name: "BeforeAgent", output: claudeContext},
				PreTool:      {Name: "BeforeTool", Matcher: "^(write_file|replace|" + needSession + ")$"},
				// Its shell switches git's hooks off, so only this hook tells Mesh of a commit.
				PostTool:   {Name: "AfterTool", Matcher: "^(write_file|replace|exit_plan_mode|ask_user|run_shell_command)$", output: claudeContext},
				Stop:       {Name: "AfterAgent", output: anotherTurn},
				SessionEnd: {Name: "SessionEnd"},
			},
		},
		Plugin:  Plugin{File: "~/.gemini/extensions/mesh/.gemini-extension-install.json", Key: []string{"source"}},
		Trust:   Trust{Always: "trust the folder that you start it in, or it runs no server and no hook"},
		Rules:   []RulesFile{create("GEMINI.md"), create("~/.gemini/GEMINI.md")},
		Imports: true,
	}
}
