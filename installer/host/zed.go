package host

func zed() Host {
	folder := dotConfig() + "/zed"
	entry := server(folder+"/settings.json", ".zed/settings.json")
	entry.Key = "context_servers.mesh"
	// It reads only the first of these that it finds.
	order := []string{
		".rules", ".cursorrules", ".windsurfrules", ".clinerules", ".github/copilot-instructions.md",
		"AGENT.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md",
	}
	var rules []RulesFile
	for i, path := range order {
		rules = append(rules, RulesFile{Path: path, HiddenBy: order[:i], Create: path == "AGENTS.md"})
	}
	return Host{
		ID:       "zed",
		Name:     "Zed",
		Programs: []string{"zeditor"}, // "zed" is also ZFS's daemon
		Signs:    []string{folder},
		Server:   entry,
		Skills:   []string{".agents/skills", "~/.agents/skills"},
		Trust:    Trust{Project: "trust this folder, or it will not read .zed/settings.json"},
		Rules:    append(rules, create(folder+"/AGENTS.md")),
	}
}
