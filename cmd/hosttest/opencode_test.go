//go:build hosts

package hosttest

import "fmt"

const openCodeConfig = `{
  "model": "scripted/scripted",
  "autoupdate": false,
  "share": "disabled",
  "provider": {
    "scripted": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "%s/v1", "apiKey": "scripted"}, "models": {"scripted": {}}}
  }
}
`

func openCode() host {
	const version, folder = "1.19.5", ".config/opencode/"
	const dependencies = `{"dependencies": {"@opencode-ai/plugin": "` + version + `"}}`
	return host{
		name: "OpenCode", id: "opencode", npm: "opencode-ai@" + version, rules: "AGENTS.md",
		program: "opencode", args: []string{"run"}, // it has no trust step
		env: func(string) []string {
			return []string{
				"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1",
				"OPENCODE_DISABLE_LSP_DOWNLOAD=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
			}
		},
		files: func(model string) map[string]string {
			return map[string]string{
				folder + "opencode.json": fmt.Sprintf(openCodeConfig, model),
				// OpenCode fetches its plugin library unless that looks installed. Mesh's plugin does not use it.
				folder + "package.json":       dependencies,
				folder + "package-lock.json":  `{"packages": {"": ` + dependencies + `}}`,
				folder + "node_modules/.keep": "",
			}
		},
		dialect: chatAPI{prefix: "mesh_", write: "write", writeArguments: `{"filePath":%q,"content":%q}`, view: "read", viewArguments: `{"filePath":%q}`},
	}
}
