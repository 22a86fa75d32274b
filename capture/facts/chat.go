package facts

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"mesh/engine/guard"
)

const (
	answerTimeout = 2 * time.Minute // a local model may have to load first
	maxReply      = 1 << 20
)

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type chatRequest struct {
	Model     string        `json:"model"`
	System    string        `json:"system,omitempty"`
	Messages  []chatMessage `json:"messages"`
	MaxTokens int           `json:"max_tokens,omitempty"`
	Format    string        `json:"format,omitempty"`
	Stream    bool          `json:"stream"`
	Options   ollamaOptions `json:"options,omitzero"`
}

// ollamaOptions are honoured by Ollama's own API, but not by the one that it offers in OpenAI's form.
type ollamaOptions struct {
	Context int `json:"num_ctx"`
}

// ollamaContext is room for a piece at one token to a byte, the instructions and the answer. Ollama cuts what does not fit
// without a word, and its default may be 4,096. The size is fixed, because each new one has it load the model again.
const ollamaContext = 16_384

// ask returns the model's text. It follows no redirect, since consent was for one endpoint.
func (p *Provider) ask(ctx context.Context, instructions string, text guard.Text) (string, error) {
	request, err := p.newRequest(ctx, p.chat(instructions, text))
	if err != nil {
		return "", err
	}
	client := http.Client{
		Timeout:       answerTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return "", fmt.Errorf("no answer from %s (%w): check that it is up, or give --endpoint", p.API, err)
	}
	defer response.Body.Close()

	body := io.LimitReader(response.Body, maxReply)
	if response.StatusCode != http.StatusOK {
		return "", p.statusError(response.StatusCode, body)
	}
	reply, err := io.ReadAll(body)
	if err != nil || !json.Valid(reply) {
		return "", p.malformedReply()
	}
	answer := gjson.GetBytes(reply, p.API.dialect().answer)
	if !answer.Exists() {
		return "", p.malformedReply()
	}
	return answer.Str, nil
}

func (p *Provider) chat(instructions string, text guard.Text) chatRequest {
	system := chatMessage{Role: "system", Content: instructions}
	user := chatMessage{Role: "user", Content: text.String()}
	switch p.API {
	case Anthropic:
		return chatRequest{Model: p.Model, System: instructions, Messages: []chatMessage{user}, MaxTokens: 2048}
	case Ollama:
		return chatRequest{Model: p.Model, Messages: []chatMessage{system, user}, Format: "json", Options: ollamaOptions{Context: ollamaContext}}
	}
	return chatRequest{Model: p.Model, Messages: []chatMessage{system, user}}
}

func (p *Provider) newRequest(ctx context.Context, chat chatRequest) (*http.Request, error) {
	body, err := json.Marshal(chat)
	if err != nil {
		return nil, fmt.Errorf("encoding the request: %w", err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.URL.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if p.API == Anthropic {
		request.Header.Set("Anthropic-Version", "2023-06-01")
		request.Header.Set("X-Api-Key", p.key)
	} else if p.key != "" {
		request.Header.Set("Authorization", "Bearer "+p.key)
	}
	return request, nil
}

// statusError quotes the provider's complaint, without the key, which some providers echo.
func (p *Provider) statusError(status int, body io.Reader) error {
	reply, _ := io.ReadAll(body) // without it, the status will do
	complaint := cmp.Or(gjson.GetBytes(reply, "error.message").Str, gjson.GetBytes(reply, "error").Str, http.StatusText(status))
	if p.key != "" {
		complaint = strings.ReplaceAll(complaint, p.key, p.API.dialect().keyVariable)
	}
	return fmt.Errorf("%s answered %d (%s): check the key, --model and --endpoint", p.URL, status, guard.Bounded(complaint, 200))
}

func (p *Provider) malformedReply() error {
	return fmt.Errorf("%s did not answer as %s does, whole and within %d MiB: check --provider and --endpoint", p.URL, p.API, maxReply>>20)
}
