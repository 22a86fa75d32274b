package host

// generic is any other agent, served through the files that most of them read. It is never detected.
func generic() Host {
	return Host{
		ID:     "generic",
		Name:   "any other agent",
		Server: server("", ".mcp.json", stdio()),
		Skills: []string{".agents/skills", "~/.agents/skills"},
		Trust:  Trust{Always: "unless it reads a project's .mcp.json, add an MCP server that runs `mesh server`"},
		Rules:  []RulesFile{create("AGENTS.md")},
	}
}
