//go:build hosts

package hosttest

import (
	"encoding/json"
	"fmt"
	"io"
)

// chatAPI is OpenAI's chat completions, with one host's names for the tools.
type chatAPI struct {
	prefix         string // of Mesh's tools
	write          string
	writeArguments string // a format, for the path and the content
	view           string
	viewArguments  string // a format, for the path
	moreTokens     int    // that it claims for each request
}

func (chatAPI) read(body []byte) (request, error) {
	var sent struct {
		Tools    []struct{ Function offer }
		Messages []struct {
			ID      string `json:"tool_call_id"`
			Content text
		}
	}
	err := json.Unmarshal(body, &sent)
	r := request{results: map[string]string{}}
	for _, offered := range sent.Tools {
		r.tools = append(r.tools, offered.Function.Name)
	}
	for _, message := range sent.Messages {
		r.results[message.ID] = string(message.Content)
	}
	return r, err
}

func (api chatAPI) call(w io.Writer, id string, s step) {
	name, arguments := api.prefix+s.tool, s.arguments
	switch {
	case s.read != "":
		name, arguments = api.view, fmt.Sprintf(api.viewArguments, s.read)
	case s.shell != "":
		name, arguments = "bash", fmt.Sprintf(`{"command":%q,"description":"Run a command"}`, s.shell)
	case s.file != "":
		name, arguments = api.write, fmt.Sprintf(api.writeArguments, s.file, written)
	}
	api.respond(w, "tool_calls", fmt.Sprintf(`"tool_calls":[{"index":0,"id":%q,"type":"function","function":{"name":%q,"arguments":%q}}]`, id, name, arguments))
}

func (api chatAPI) finish(w io.Writer) { api.respond(w, "stop", fmt.Sprintf(`"content":%q`, answer)) }

func (api chatAPI) respond(w io.Writer, reason, delta string) {
	const chunk = `{"id":"r","object":"chat.completion.chunk","created":1,"model":"scripted",`
	data(w, chunk+`"choices":[{"index":0,"delta":{"role":"assistant",%s}}]}`, delta)
	usage := fmt.Sprintf(`{"prompt_tokens":%d,"completion_tokens":1,"total_tokens":%d}`, api.moreTokens+1, api.moreTokens+2)
	data(w, chunk+`"choices":[{"index":0,"delta":{},"finish_reason":%q}],"usage":%s}`, reason, usage)
	data(w, "[DONE]")
}
