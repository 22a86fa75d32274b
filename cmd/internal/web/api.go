package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"mesh/engine"
	"mesh/engine/caller"
	"mesh/mcp"
)

// maxCalls is the most requests under way at once. It bounds the memory that their bodies take.
const maxCalls = 256

// API is an http.Handler for the operations, their OpenAPI document, and MCP.
type API struct {
	engine  *engine.Engine
	starter caller.Caller
	token   TokenFile
	mcp     *mcp.Handler
	routes  *http.ServeMux
	calls   chan struct{}
	turns   turns
}

// health is the one reply that needs no token, so it tells nothing of the data.
type health struct {
	Status  string `json:"status"`
	Version string `json:"version"`
}

const healthPath = "/health"

// NewAPI returns the API of whoever started the server. Close it after the last call.
func NewAPI(ctx context.Context, e *engine.Engine, starter caller.Caller, process mcp.Process) *API {
	api := &API{engine: e, starter: starter, token: TokenIn(e.Settings.Home), mcp: mcp.NewHandler(ctx, e, process),
		routes: http.NewServeMux(), calls: make(chan struct{}, maxCalls), turns: newTurns()}
	document := sync.OnceValues(func() (document, error) { return describe(process.Version) })
	paths := map[string]methods{
		healthPath: {http.MethodGet: func(w http.ResponseWriter, _ *http.Request) { answer(w, health{"ok", process.Version}, nil) }},
		"/openapi.json": {http.MethodGet: func(w http.ResponseWriter, _ *http.Request) {
			described, err := document()
			answer(w, described, err)
		}},
		// With nothing to send unasked, there is no stream to GET.
		"/mcp": {http.MethodPost: api.mcp.ServeHTTP, http.MethodDelete: api.mcp.ServeHTTP},
	}
	for _, r := range routes(api.engine) {
		if paths[r.path] == nil {
			paths[r.path] = methods{}
		}
		paths[r.path][r.method] = api.handle(r)
	}
	for path, handler := range paths {
		api.routes.Handle(path, handler)
	}
	api.routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		fail(w, http.StatusNotFound, fmt.Errorf("there is no route %.100q: /openapi.json lists them", r.URL.Path))
	})
	return api
}

// Close ends the sessions of MCP's clients.
func (api *API) Close() { api.mcp.Close() }

func (api *API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	switch err := Foreign(r, api.engine.Settings.AllowedHosts); {
	case err != nil:
		fail(w, http.StatusForbidden, err)
	case r.URL.Path == healthPath:
		api.routes.ServeHTTP(w, r)
	case !api.token.admits(r):
		w.Header().Set("WWW-Authenticate", "Bearer")
		fail(w, http.StatusUnauthorized, errors.New("the token is missing or wrong: send what `mesh http token` prints, as Authorization: Bearer TOKEN"))
	case r.ContentLength > engine.MaxRequest:
		drain(r.Body)
		answer(w, nil, engine.ErrTooLarge)
	case r.ContentLength < 0: // it may turn out to be too large
		defer drain(r.Body)
		api.serveIfRoom(w, r)
	default:
		api.serveIfRoom(w, r)
	}
}

// drain reads on past the limit, since a client that is cut off while it sends sees a broken pipe and not the reason.
// It keeps nothing, and the server's read timeout ends it.
func drain(body io.Reader) { _, _ = io.Copy(io.Discard, body) }

func (api *API) serveIfRoom(w http.ResponseWriter, r *http.Request) {
	select {
	case api.calls <- struct{}{}:
		defer func() { <-api.calls }()
		api.routes.ServeHTTP(w, r)
	default:
		fail(w, http.StatusServiceUnavailable, fmt.Errorf("%d calls are under way, which is the limit: try again", maxCalls))
	}
}

// methods serves one path. ServeMux could, but its 405 is not JSON.
type methods map[string]http.HandlerFunc

func (m methods) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	method := r.Method
	if method == http.MethodHead {
		method = http.MethodGet
	}
	if handle := m[method]; handle != nil {
		handle(w, r)
		return
	}
	allowed := strings.Join(slices.Sorted(maps.Keys(m)), ", ")
	w.Header().Set("Allow", allowed)
	fail(w, http.StatusMethodNotAllowed, fmt.Errorf("this route does not take %.20s: use %s", r.Method, allowed))
}
