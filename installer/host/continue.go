package host

func continueDev() Host {
	return Host{
		ID:     "continue",
		Name:   "Continue",
		Signs:  []string{"~/.continue"},
		Moves:  continueMoves(),
		Server: server("~/.continue/mcpServers/mesh.json", ".continue/mcpServers/mesh.json"),
		Trust:  Trust{Always: "use agent mode, the only one with tools"},
		Rules:  continueRules(),
	}
}

// continueCLI does not read the folders that the extension takes servers from.
func continueCLI() Host {
	entry := server("~/.continue/config.yaml", "")
	entry.List = "mcpServers"
	entry.Key = "mesh"
	// A file without a model would take the place of the default one, and leave it with none.
	entry.IfNoFile = "it does not exist, and only Continue can begin it; run `cn` and set up a model"
	return Host{
		ID:       "continue-cli",
		Name:     "Continue CLI",
		Programs: []string{"cn"},
		Moves:    continueMoves(),
		Server:   entry,
		Skills:   []string{".continue/skills", ".claude/skills", "~/.continue/skills"},
		Rules:    append(continueRules(), RulesFile{Path: "AGENTS.md"}),
	}
}

func continueMoves() []Move { return []Move{{Path: "~/.continue", Variable: "CONTINUE_GLOBAL_DIR"}} }

func continueRules() []RulesFile {
	return []RulesFile{
		{Path: ".continue/rules/mesh.md", Create: true, Head: alwaysApply},
		{Path: "~/.continue/rules/mesh.md", Create: true, Head: alwaysApply},
	}
}
