//go:build hosts

package hosttest

import (
	"encoding/json"
	"fmt"
	"io"
)

const geminiSettings = `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false}
}
`

func geminiCLI() host {
	return host{
		name: "Gemini CLI", id: "gemini-cli", npm: "@google/gemini-cli@0.72.0", rules: "GEMINI.md",
		// Only its own tools are allowed here: allowing Mesh's is up to `mesh init`.
		program: "gemini", args: []string{"--model", "gemini-2.5-flash", "--allowed-tools", "run_shell_command", "--approval-mode", "auto_edit", "--prompt"},
		env: func(model string) []string {
			return []string{
				"GOOGLE_GEMINI_BASE_URL=" + model, "GEMINI_API_KEY=scripted",
				"GEMINI_CLI_TRUST_WORKSPACE=true", // stands in for the trust dialog
			}
		},
		files:   func(string) map[string]string { return map[string]string{".gemini/settings.json": geminiSettings} },
		dialect: generateContentAPI{},
	}
}

type generateContentAPI struct{}

func (generateContentAPI) read(body []byte) (request, error) {
	var sent struct {
		Tools    []struct{ FunctionDeclarations []offer }
		Contents []struct {
			Parts []struct {
				FunctionResponse *struct {
					Response struct{ Output, Error string }
				}
			}
		}
	}
	err := json.Unmarshal(body, &sent)
	r := request{results: map[string]string{}}
	for _, group := range sent.Tools {
		r.tools = append(r.tools, names(group.FunctionDeclarations)...)
	}
	for _, content := range sent.Contents {
		for _, part := range content.Parts {
			if result := part.FunctionResponse; result != nil { // results come in the order of their calls
				r.results[callID(len(r.results))] = result.Response.Output + result.Response.Error
			}
		}
	}
	return r, err
}

func (api generateContentAPI) call(w io.Writer, _ string, s step) {
	name, args := "mcp_mesh_"+s.tool, s.arguments
	switch {
	case s.read != "":
		name, args = "read_file", fmt.Sprintf(`{"file_path":%q}`, s.read)
	case s.shell != "":
		name, args = "run_shell_command", fmt.Sprintf(`{"command":%q}`, s.shell)
	case s.file != "":
		name, args = "write_file", fmt.Sprintf(`{"file_path":%q,"content":%q}`, s.file, written)
	}
	api.respond(w, fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, name, args))
}

func (api generateContentAPI) finish(w io.Writer) { api.respond(w, fmt.Sprintf(`{"text":%q}`, answer)) }

func (generateContentAPI) respond(w io.Writer, part string) {
	data(w, `{"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}],`+
		`"usageMetadata":{"promptTokenCount":1,"candidatesTokenCount":1,"totalTokenCount":2}}`, part)
}
