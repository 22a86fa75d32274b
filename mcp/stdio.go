package mcp

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mesh/engine"
	"mesh/engine/caller"
)

// workers is the most calls under way at once. A poll for mail holds one for as long as it waits, so the last few never wait.
const workers, spareWorkers = 64, 8

// ServeStdio answers one client until it closes stdin or ctx ends.
func ServeStdio(ctx context.Context, e *engine.Engine, process Process, stdin io.Reader, stdout io.Writer) error {
	who := &identity{engine: e, process: process, session: caller.Handle(rand.Text())}
	defer e.Projects.ReleaseClaims(who.session) //nolint:errcheck // the leases run out by themselves
	defer e.Projects.MarkAllAbsent()            //nolint:errcheck // silence retires them too
	stdio := server.NewStdioServer(newServer(ctx, e, process, func(context.Context) *identity { return who }, keepWorkersSpare()))
	server.WithWorkerPoolSize(workers)(stdio)
	replies := &lockedWriter{to: stdout}
	if err := stdio.Listen(ctx, limitRequests(stdin, replies), replies); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

func keepWorkersSpare() server.ToolHandlerMiddleware {
	var busy atomic.Int32
	return func(next server.ToolHandlerFunc) server.ToolHandlerFunc {
		return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			defer busy.Add(-1)
			if busy.Add(1) > workers-spareWorkers {
				var hurry context.CancelFunc
				ctx, hurry = context.WithCancel(ctx)
				hurry()
			}
			return next(ctx, request)
		}
	}
}
