package mcp

import (
	"bytes"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
)

// Failure is the body of a reply to a call that failed.
type Failure struct {
	Status string `json:"status"`
	Error  string `json:"error"`
}

// Encode gives an operation's outcome as compact JSON. The error is the operation's, or else the encoder's.
func Encode(out any, err error) ([]byte, error) {
	if err != nil {
		out = Failure{"error", err.Error()}
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(out); err != nil {
		return Encode(nil, err)
	}
	return text.Bytes(), err
}

// reply is one block of text. Hosts disagree on what to do with structuredContent, so there is none.
func reply(text []byte, err error) *mcp.CallToolResult {
	result := mcp.NewToolResultText(string(bytes.TrimSpace(text)))
	result.IsError = err != nil
	return result
}
