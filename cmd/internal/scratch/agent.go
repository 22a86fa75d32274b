package scratch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

// Agent is an MCP client with a server of its own.
type Agent struct {
	*client.Client
	Server *exec.Cmd
}

// Connect starts `mesh server`, or mesh with other args, and shakes hands under a client's name.
func (w World) Connect(ctx context.Context, name string, args ...string) (*Agent, error) {
	if len(args) == 0 {
		args = []string{"server"}
	}
	return Start(ctx, name, w.Command("mesh", args...))
}

// Start starts any MCP server, and shakes hands under a client's name.
func Start(ctx context.Context, name string, server *exec.Cmd) (*Agent, error) {
	useServer := transport.WithCommandFunc(func(context.Context, string, []string, []string) (*exec.Cmd, error) {
		return server, nil
	})
	mcpClient, err := client.NewStdioMCPClientWithOptions(server.Path, nil, nil, useServer)
	if err != nil {
		return nil, err
	}
	agent := &Agent{Client: mcpClient, Server: server}
	var hello mcp.InitializeRequest
	hello.Params.ProtocolVersion = "2025-11-25"
	hello.Params.ClientInfo = mcp.Implementation{Name: name, Version: "1"}
	if _, err := agent.Initialize(ctx, hello); err != nil {
		return nil, errors.Join(err, agent.Close())
	}
	return agent, nil
}

// Call calls a tool and decodes its reply into reply, unless that is nil. arguments is
// anything that marshals to a JSON object. A reply with isError is returned as an error.
func (a *Agent) Call(ctx context.Context, tool string, arguments, reply any) error {
	text, err := a.Text(ctx, tool, arguments)
	if err != nil {
		return err
	}
	if reply == nil {
		return nil
	}
	return json.Unmarshal([]byte(text), reply)
}

// Text is Call for a reply that is wanted as it came.
func (a *Agent) Text(ctx context.Context, tool string, arguments any) (string, error) {
	var request mcp.CallToolRequest
	request.Params.Name = tool
	request.Params.Arguments = arguments
	result, err := a.CallTool(ctx, request)
	if err != nil {
		return "", err
	}
	if len(result.Content) != 1 {
		return "", fmt.Errorf("%s replied with %d blocks", tool, len(result.Content))
	}
	text := mcp.GetTextFromContent(result.Content[0])
	if result.IsError {
		return "", fmt.Errorf("%s: %s", tool, text)
	}
	return text, nil
}
