package host

func claudeDesktop() Host {
	const file = "/claude_desktop_config.json"
	const packaged = "~/AppData/Local/Packages/Claude_*/LocalCache/Roaming/Claude"
	folder := appData() + "/Claude"
	return Host{
		ID:      "claude-desktop",
		Name:    "Claude Desktop",
		Signs:   []string{folder, packaged},
		Instead: map[string]string{folder + file: packaged + file}, // an MSIX install has a copy of AppData to itself
		Server:  server(folder+file, ""),
		Trust:   Trust{Always: "quit and start it again; a chat is in no project, so it uses the namespace shared"},
	}
}
