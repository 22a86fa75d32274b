package facts

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"strings"

	"mesh/engine/choice"
)

// API is a way of asking a model.
type API string

const (
	Ollama    API = "ollama"
	OpenAI    API = "openai"
	Anthropic API = "anthropic"
)

// Choices lists the APIs.
func (API) Choices() []API { return []API{Ollama, OpenAI, Anthropic} }

// dialect is what sets one API apart.
type dialect struct {
	endpointVariable, keyVariable string
	endpoint, model               string // the defaults
	path                          string
	answer                        string // where the reply has the model's text
}

func (api API) dialect() dialect {
	switch api {
	case Ollama:
		return dialect{
			endpointVariable: "OLLAMA_HOST",
			keyVariable:      "OLLAMA_API_KEY",
			endpoint:         "http://localhost:11434",
			model:            "llama3.2",
			path:             "api/chat",
			answer:           "message.content",
		}
	case OpenAI:
		return dialect{
			endpointVariable: "OPENAI_BASE_URL",
			keyVariable:      "OPENAI_API_KEY",
			endpoint:         "https://api.openai.com/v1",
			model:            "gpt-4o-mini",
			path:             "chat/completions",
			answer:           "choices.0.message.content",
		}
	}
	return dialect{
		endpointVariable: "ANTHROPIC_BASE_URL",
		keyVariable:      "ANTHROPIC_API_KEY",
		endpoint:         "https://api.anthropic.com",
		model:            "claude-haiku-4-5",
		path:             "v1/messages",
		answer:           `content.#(type=="text").text`,
	}
}

// Provider is a model at an endpoint.
type Provider struct {
	API   API
	Model string
	URL   *url.URL
	key   string
}

// NewProvider fills in what was not given from the provider's usual variables. It connects to nothing.
func NewProvider(api API, endpoint, model string, getenv func(string) string) (*Provider, error) {
	if err := choice.Pick("provider", &api, ""); err != nil {
		return nil, err
	}
	d := api.dialect()
	endpoint = cmp.Or(endpoint, getenv(d.endpointVariable), d.endpoint)
	if api == Ollama {
		endpoint = completeOllamaHost(endpoint)
	}
	address, err := url.Parse(endpoint)
	if err != nil || !isPlainHTTP(address) {
		return nil, fmt.Errorf("the endpoint is not a plain http or https address: give one like %s", d.endpoint)
	}
	if !strings.HasSuffix(address.Path, "/"+d.path) {
		address = address.JoinPath(d.path)
	}

	key := strings.TrimSpace(getenv(d.keyVariable))
	if key == "" && api != Ollama && endpoint == d.endpoint {
		return nil, fmt.Errorf("%s needs a key: set %s", api, d.keyVariable)
	}
	if key != "" && address.Scheme == "http" && !isLoopback(address.Hostname()) {
		return nil, fmt.Errorf("%s would go to %s unencrypted: use https, or unset it", d.keyVariable, address.Host)
	}
	return &Provider{API: api, Model: cmp.Or(model, d.model), URL: address, key: key}, nil
}

// completeOllamaHost adds the scheme and the port that OLLAMA_HOST is usually written without.
func completeOllamaHost(endpoint string) string {
	if strings.Contains(endpoint, "://") {
		return endpoint
	}
	if _, _, err := net.SplitHostPort(endpoint); err != nil {
		endpoint += ":11434"
	}
	return "http://" + endpoint
}

func isPlainHTTP(address *url.URL) bool {
	isHTTP := address.Scheme == "http" || address.Scheme == "https"
	return isHTTP && address.Hostname() != "" && address.User == nil && address.RawQuery == ""
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }
