package mcp

import (
	"context"
	"errors"
	"io"

	"github.com/mark3labs/mcp-go/server"
)

// ServeNoTools is for a client that has the tools from another server. It would report one that exits as a failure.
func ServeNoTools(ctx context.Context, version string, in io.Reader, out io.Writer) error {
	err := server.NewStdioServer(server.NewMCPServer("mesh", version)).Listen(ctx, in, out)
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
