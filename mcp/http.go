package mcp

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mesh/engine"
)

// Handler answers POST and DELETE as MCP's streamable HTTP. Whoever mounts it checks the Host, the Origin and the token.
type Handler struct {
	transport *server.StreamableHTTPServer
	sessions  *sessions
}

// NewHandler returns a handler for any number of clients. Close it after the last call.
func NewHandler(ctx context.Context, e *engine.Engine, process Process) *Handler {
	process.Getenv = func(string) string { return "" } // no client started this process, so its environment tells of none
	h := &Handler{sessions: &sessions{engine: e, process: process, live: map[string]*session{}}}
	h.transport = server.NewStreamableHTTPServer(newServer(ctx, e, process, h.sessions.identify, endWithRequest),
		server.WithSessionIdManager(h.sessions), server.WithSessionIdleTTL(idleLimit), server.WithMaxRequestBodyBytes(engine.MaxRequest),
		server.WithDisableLocalhostProtection(true), server.WithStreamableHTTPLogger(slog.New(slog.DiscardHandler)))
	return h
}

type requestContext struct{}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The transport drops the reply to a request whose context has ended, as all do when the server begins to shut down.
	if ctx := r.Context(); r.Header.Get(mcp.HeaderMethod) != string(mcp.MethodSubscriptionsListen) {
		r = r.WithContext(context.WithValue(context.WithoutCancel(ctx), requestContext{}, ctx))
	}
	h.transport.ServeHTTP(w, r)
	if id, crowded := h.sessions.surplus(); crowded {
		// The transport keeps state for a session too, and has no other way to be rid of one.
		h.transport.ServeHTTP(unheard{}, &http.Request{Method: http.MethodDelete, URL: r.URL, Header: http.Header{server.HeaderKeySessionID: {id}}})
	}
}

// endWithRequest gives a call back the end of its request, which is what cuts a poll short.
func endWithRequest(next server.ToolHandlerFunc) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		if original, ok := ctx.Value(requestContext{}).(context.Context); ok {
			defer context.AfterFunc(original, cancel)()
		}
		return next(ctx, request)
	}
}

// Close ends every session.
func (h *Handler) Close() {
	_ = h.transport.Shutdown(context.Background()) // it fails only for a listener of its own
	_ = h.sessions.engine.Projects.MarkAllAbsent() // silence retires them too
}

// unheard is a reply that nobody waits for.
type unheard struct{}

func (unheard) Header() http.Header            { return http.Header{} }
func (unheard) Write(text []byte) (int, error) { return len(text), nil }
func (unheard) WriteHeader(int)                {}
