package host

func rooCode() Host {
	storage := vsCodeProfile() + "/globalStorage/rooveterinaryinc.roo-cline"
	return Host{
		ID:     "roo-code",
		Name:   "Roo Code",
		Signs:  []string{"~/.roo", storage},
		Server: server(storage+"/settings/mcp_settings.json", ".roo/mcp.json"),
		Skills: []string{".roo/skills", "~/.roo/skills"},
		Rules:  []RulesFile{create("AGENTS.md"), create(".roo/rules/mesh.md"), create("~/.roo/rules/mesh.md")},
	}
}
