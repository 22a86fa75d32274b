package host

func continueDev() Host {
	return Host{
		ID:     "continue",
		Name:   "Continue",
		Signs:  []string{"~/.continue"},
		Server: server("~/.continue/mcpServers/mesh.json", ".continue/mcpServers/mesh.json"),
		Trust:  Trust{Always: "use agent mode, the only one with tools"},
		Rules: []RulesFile{
			{Path: ".continue/rules/mesh.md", Create: true, Head: alwaysApply},
			{Path: "~/.continue/rules/mesh.md", Create: true, Head: alwaysApply},
		},
	}
}
