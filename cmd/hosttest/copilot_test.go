//go:build hosts

package hosttest

func copilot() host {
	return host{
		name: "Copilot CLI", id: "copilot", npm: "@github/copilot@1.0.102", rules: "AGENTS.md",
		// The flags stand in for the dialogs. Copilot CLI asks before any tool that is not read-only, Mesh's too.
		program: "copilot", args: []string{"--trust-folder", "--allow-tool=shell", "--allow-tool=write", "--allow-tool=mesh", "--prompt"},
		env: func(model string) []string {
			return []string{
				"COPILOT_PROVIDER_BASE_URL=" + model + "/v1", "COPILOT_PROVIDER_API_KEY=scripted", "COPILOT_MODEL=gpt-4.1",
				"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false",
			}
		},
		dialect: chatAPI{prefix: "mesh-", write: "create", writeArguments: `{"path":%q,"file_text":%q}`, view: "view", viewArguments: `{"path":%q}`},
	}
}
