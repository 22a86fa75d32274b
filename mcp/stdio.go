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

const (
	workers      = 64 // the most calls under way at once
	spareWorkers = 8  // these are never held by a poll that waits for mail
)

// ServeStdio answers one client until it closes stdin or ctx ends.
func ServeStdio(ctx context.Context, e *engine.Engine, process Process, stdin io.Reader, stdout io.Writer) error {
	who := &identity{engine: e, process: process, session: caller.Handle(rand.Text())}
	defer e.Projects.ReleaseClaims(who.session) //nolint:errcheck // the leases run out by themselves
	defer e.Projects.MarkAllAbsent()            //nolint:errcheck // so does presence
	defer who.endSessions()

	identify := func(context.Context) *identity { return who }
	stdio := server.NewStdioServer(newServer(ctx, e, process, identify, keepWorkersSpare()))
	server.WithWorkerPoolSize(workers)(stdio)

	replies := &lockedWriter{to: stdout}
	err := stdio.Listen(ctx, limitRequests(stdin, replies), replies)
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// keepWorkersSpare gives a call on a spare worker a context that has ended.
// A poll then returns at once, and any other call is carried out as usual.
func keepWorkersSpare() server.ToolHandlerMiddleware {
	var busy atomic.Int32
	return func(next server.ToolHandlerFunc) server.ToolHandlerFunc {
		return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			inUse := busy.Add(1)
			defer busy.Add(-1)
			if inUse <= workers-spareWorkers {
				return next(ctx, request)
			}
			ended, cancel := context.WithCancel(ctx)
			cancel()
			return next(ended, request)
		}
	}
}
