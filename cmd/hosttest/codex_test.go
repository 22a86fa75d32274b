//go:build hosts

package hosttest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// Codex has the models that it knows write JavaScript, and gives any other plain functions.
func codexCodeMode() host  { return codex("Codex in code mode", "gpt-6.2-sol", true) }
func codexPlainMode() host { return codex("Codex in plain mode", "scripted", false) }

const codexConfig = `model_provider = "scripted"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
`

func codex(name, modelName string, codeMode bool) host {
	return host{
		name: name, id: "codex", npm: "@openai/codex@0.177.4", rules: "AGENTS.md",
		// The two trust flags stand in for the dialogs. Inside Codex's sandbox, .git is read-only.
		program: "codex", args: []string{"exec", "--trust", "--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access", "--model", modelName},
		env: func(string) []string { return []string{"SCRIPTED_KEY=scripted"} },
		files: func(model string) map[string]string {
			return map[string]string{".codex/config.toml": fmt.Sprintf(codexConfig, model)}
		},
		dialect: responsesAPI{codeMode: codeMode},
	}
}

type responsesAPI struct {
	codeMode   bool
	moreTokens int    // in each request, as the model reports it
	server     string // what it calls Mesh's server, if not "mesh"
}

func (responsesAPI) read(body []byte) (request, error) {
	var sent struct {
		Tools    []offer
		Metadata struct {
			Turn string `json:"x-codex-turn-metadata"`
		} `json:"client_metadata"`
		Input []struct {
			ID     string `json:"call_id"`
			Output text
			Tools  []offer // in code mode
		}
	}
	err := json.Unmarshal(body, &sent)
	r := request{tools: names(sent.Tools), results: map[string]string{}}
	for _, item := range sent.Input {
		r.tools = append(r.tools, names(item.Tools)...)
		r.results[item.ID] += string(item.Output)
	}
	if strings.Contains(sent.Metadata.Turn, `"thread_title"`) { // an aside, though it offers tools
		r.tools = nil
	}
	return r, err
}

// call names Mesh's tools directly in both modes, since `mesh init` has Codex keep them out of scripts.
func (api responsesAPI) call(w io.Writer, id string, s step) {
	command := fmt.Sprintf(`{"cmd":%q}`, s.shell)
	patch := "*** Begin Patch\n*** Add File: " + s.file + "\n+" + written + "*** End Patch\n"
	switch {
	case s.file != "" && api.codeMode:
		api.script(w, id, fmt.Sprintf("apply_patch(%q)", patch))
	case s.file != "": // Codex takes this command for the tool that such a model lacks
		api.call(w, id, shell("apply_patch <<'EOF'\n"+patch+"EOF"))
	case s.read != "": // it has no tool for that
		api.call(w, id, shell("sed -n '1,200p' "+s.read))
	case s.tool != "":
		namespace := "mcp__" + cmp.Or(api.server, "mesh")
		api.respond(w, `{"type":"function_call","call_id":%q,"namespace":%q,"name":%q,"arguments":%q}`, id, namespace, s.tool, s.arguments)
	case api.codeMode:
		api.script(w, id, "exec_command("+command+")")
	default:
		api.respond(w, `{"type":"function_call","call_id":%q,"name":"exec_command","arguments":%q}`, id, command)
	}
}

func (api responsesAPI) script(w io.Writer, id, call string) {
	api.respond(w, `{"type":"custom_tool_call","call_id":%q,"namespace":"functions","name":"exec","input":%q}`, id, "text(await tools."+call+")")
}

func (api responsesAPI) finish(w io.Writer) {
	api.respond(w, `{"type":"message","role":"assistant","id":"last","content":[{"type":"output_text","text":%q}]}`, answer)
}

func (api responsesAPI) respond(w io.Writer, item string, values ...any) {
	event(w, "response.created", `"response":{"id":"r"}`)
	event(w, "response.output_item.done", `"item":`+item, values...)
	event(w, "response.completed", `"response":{"id":"r","usage":{"input_tokens":%d,"output_tokens":1,"total_tokens":%d}}`,
		1+api.moreTokens, 2+api.moreTokens)
}
