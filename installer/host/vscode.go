package host

func vsCodeProfile() string { return appData() + "/Code/User" }

func vsCode() Host {
	entry := server(vsCodeProfile()+"/mcp.json", ".vscode/mcp.json", stdio())
	entry.Key = "servers.mesh"
	// It runs every file in Copilot CLI's folder, as that does, so a second file would fire each event twice.
	hooks := copilot().Hooks
	hooks.borrowedFrom = "copilot"
	return Host{
		ID:       "vscode",
		Name:     "VS Code",
		Programs: []string{"code"},
		Signs:    []string{vsCodeProfile()},
		Server:   entry,
		Hooks:    hooks,
		Skills:   []string{".agents/skills", "~/.agents/skills"},
		Trust:    Trust{Always: `trust the "mesh" server when it asks`},
		Rules: []RulesFile{
			create("AGENTS.md"),
			{Path: ".github/copilot-instructions.md"},
			copilotInstructions(".github"),
			copilotInstructions("~/.copilot"),
		},
	}
}
