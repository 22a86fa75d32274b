//go:build hosts

package hosttest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
)

func claudeCode() host {
	return host{
		name: "Claude Code", id: "claude-code", npm: "@anthropic-ai/claude-code@2.1.358", rules: "AGENTS.md",
		// -p stands in for the trust dialogs. Only its own tools are allowed here: allowing Mesh's is up to `mesh init`.
		program: "claude", args: []string{"--allowedTools", "Bash", "Write", "-p"},
		env: func(model string) []string {
			return []string{
				"ANTHROPIC_BASE_URL=" + model, "ANTHROPIC_API_KEY=scripted",
				"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1",
			}
		},
		dialect: messagesAPI{},
	}
}

type messagesAPI struct {
	moreTokens int    // in each request, as the model reports it
	server     string // what it calls Mesh's server, if not "mesh"
}

func (messagesAPI) read(body []byte) (request, error) {
	var sent struct {
		Tools    []struct{ Name string }
		Messages []struct{ Content json.RawMessage }
	}
	err := json.Unmarshal(body, &sent)
	r := request{results: map[string]string{}}
	for _, offered := range sent.Tools {
		r.tools = append(r.tools, offered.Name)
	}
	for _, message := range sent.Messages {
		var blocks []struct {
			ID      string `json:"tool_use_id"`
			Content text
		}
		_ = json.Unmarshal(message.Content, &blocks) // content that is a bare string holds no result
		for _, block := range blocks {
			r.results[block.ID] = string(block.Content)
		}
	}
	return r, err
}

func (api messagesAPI) call(w io.Writer, id string, s step) {
	name, input := "mcp__"+cmp.Or(api.server, "mesh")+"__"+s.tool, s.arguments
	switch {
	case s.file != "":
		name, input = "Write", fmt.Sprintf(`{"file_path":%q,"content":%q}`, s.file, written)
	case s.read != "":
		name, input = "Read", fmt.Sprintf(`{"file_path":%q}`, s.read)
	case s.shell != "":
		name, input = "Bash", fmt.Sprintf(`{"command":%q}`, s.shell)
	}
	api.message(w, id, "tool_use",
		fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{}}`, id, name),
		fmt.Sprintf(`{"type":"input_json_delta","partial_json":%q}`, input))
}

func (api messagesAPI) finish(w io.Writer) {
	api.message(w, "last", "end_turn", `{"type":"text","text":""}`, fmt.Sprintf(`{"type":"text_delta","text":%q}`, answer))
}

func (api messagesAPI) message(w io.Writer, id, stop, block, delta string) {
	event(w, "message_start", `"message":{"id":"msg_%s","type":"message","role":"assistant","model":"scripted","content":[],"usage":{"input_tokens":%d,"output_tokens":1}}`,
		id, 1+api.moreTokens)
	event(w, "content_block_start", `"index":0,"content_block":%s`, block)
	event(w, "content_block_delta", `"index":0,"delta":%s`, delta)
	event(w, "content_block_stop", `"index":0`)
	event(w, "message_delta", `"delta":{"stop_reason":%q},"usage":{"output_tokens":1}`, stop)
	event(w, "message_stop", "")
}
