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
	process.Getenv = func(string) string { return "" } // no client started this process, so its environment describes none
	clients := &sessions{engine: e, process: process, live: map[string]*session{}}
	transport := server.NewStreamableHTTPServer(
		newServer(ctx, e, process, clients.identify, cancelWithRequest),
		server.WithSessionIdManager(clients),
		server.WithSessionIdleTTL(idleLimit),
		server.WithMaxRequestBodyBytes(engine.MaxRequest),
		server.WithDisableLocalhostProtection(true), // whoever mounts the handler checks the Host
		server.WithStreamableHTTPLogger(slog.New(slog.DiscardHandler)),
	)
	return &Handler{transport: transport, sessions: clients}
}

// requestContextKey finds a request's own context in the one that the transport is given.
type requestContextKey struct{}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The transport drops the reply to a request whose context has ended, as all do when the server begins to shut down.
	// So it gets one that never ends, except for a subscription, which has no other end.
	if r.Header.Get(mcp.HeaderMethod) != string(mcp.MethodSubscriptionsListen) {
		endless := context.WithoutCancel(r.Context())
		r = r.WithContext(context.WithValue(endless, requestContextKey{}, r.Context()))
	}
	h.transport.ServeHTTP(w, r)

	if id, found := h.sessions.oldestOverLimit(); found {
		// The transport keeps state for a session too, and drops that only on a DELETE.
		end := &http.Request{Method: http.MethodDelete, URL: r.URL, Header: http.Header{server.HeaderKeySessionID: {id}}}
		h.transport.ServeHTTP(discardResponse{}, end)
	}
}

// cancelWithRequest ends a call's context when its HTTP request ends, which cuts a poll for mail short.
func cancelWithRequest(next server.ToolHandlerFunc) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		if original, ok := ctx.Value(requestContextKey{}).(context.Context); ok {
			stop := context.AfterFunc(original, cancel)
			defer stop()
		}
		return next(ctx, request)
	}
}

// Close ends every session.
func (h *Handler) Close() {
	_ = h.transport.Shutdown(context.Background()) // it fails only for a listener of its own
	_ = h.sessions.engine.Projects.MarkAllAbsent() // presence also runs out by itself
}

// discardResponse is a reply that nobody waits for.
type discardResponse struct{}

func (discardResponse) Header() http.Header            { return http.Header{} }
func (discardResponse) Write(text []byte) (int, error) { return len(text), nil }
func (discardResponse) WriteHeader(int)                {}
