package host

// amazonQ keeps hooks only in an agent's own definition, which is not Mesh's to write.
func amazonQ() Host {
	return Host{
		ID:     "amazon-q",
		Name:   "Amazon Q",
		Signs:  []string{"~/.aws/amazonq"},
		Server: server("~/.aws/amazonq/mcp.json", ".amazonq/mcp.json"),
		Rules:  []RulesFile{create(".amazonq/rules/mesh.md")},
	}
}
