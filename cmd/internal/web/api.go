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
	engine   *engine.Engine
	owner    caller.Caller // who started the server
	token    TokenFile
	mcp      *mcp.Handler
	routes   *http.ServeMux
	inFlight chan struct{} // holds one value for each request under way
	limiter  limiter
}

// healthReply is the one reply that needs no token, so it tells nothing of the data.
type healthReply struct {
	Status  string `json:"status"`
	Version string `json:"version"`
}

const healthPath = "/health"

// NewAPI returns an API that acts as owner. Close it after the last call.
func NewAPI(ctx context.Context, e *engine.Engine, owner caller.Caller, process mcp.Process) *API {
	api := &API{
		engine:   e,
		owner:    owner,
		token:    TokenIn(e.Settings.Home),
		mcp:      mcp.NewHandler(ctx, e, process),
		routes:   http.NewServeMux(),
		inFlight: make(chan struct{}, maxCalls),
		limiter:  newLimiter(),
	}

	api.routes.HandleFunc("/", serveNotFound)
	api.routes.Handle(healthPath, methods{http.MethodGet: healthHandler(process.Version)})
	api.routes.Handle("/openapi.json", methods{http.MethodGet: openAPIHandler(process.Version)})
	// The server sends nothing unasked, so there is no stream to GET.
	api.routes.Handle("/mcp", methods{http.MethodPost: api.mcp.ServeHTTP, http.MethodDelete: api.mcp.ServeHTTP})

	byPath := map[string]methods{}
	for _, r := range routes(e) {
		if byPath[r.path] == nil {
			byPath[r.path] = methods{}
		}
		byPath[r.path][r.method] = api.handle(r)
	}
	for path, handler := range byPath {
		api.routes.Handle(path, handler)
	}
	return api
}

func serveNotFound(w http.ResponseWriter, r *http.Request) {
	writeError(w, http.StatusNotFound, fmt.Errorf("there is no route %.100q: /openapi.json lists them", r.URL.Path))
}

func healthHandler(version string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		writeReply(w, healthReply{Status: "ok", Version: version})
	}
}

// openAPIHandler builds the document when it is first asked for.
func openAPIHandler(version string) http.HandlerFunc {
	build := sync.OnceValues(func() (document, error) { return buildDocument(version) })
	return func(w http.ResponseWriter, _ *http.Request) {
		doc, err := build()
		if err != nil {
			writeError(w, StatusOf(err), err)
			return
		}
		writeReply(w, doc)
	}
}

var errBadToken = errors.New("the token is missing or wrong: send what `mesh http token` prints, as Authorization: Bearer TOKEN")

// Close ends the sessions of MCP's clients.
func (api *API) Close() { api.mcp.Close() }

func (api *API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if err := CheckOrigin(r, api.engine.Settings.AllowedHosts); err != nil {
		writeError(w, http.StatusForbidden, err)
		return
	}
	if r.URL.Path == healthPath {
		api.routes.ServeHTTP(w, r)
		return
	}
	if !api.token.accepts(r) {
		w.Header().Set("WWW-Authenticate", "Bearer")
		writeError(w, http.StatusUnauthorized, errBadToken)
		return
	}
	if r.ContentLength > engine.MaxRequest {
		drain(r.Body)
		writeError(w, http.StatusRequestEntityTooLarge, engine.ErrTooLarge)
		return
	}
	if r.ContentLength < 0 { // the length is unknown, and may turn out to be too large
		defer drain(r.Body)
	}
	api.serveIfRoom(w, r)
}

// drain discards the rest of a body. A client that is cut off while it sends would see a broken pipe, and not the reason.
// The server's read timeout bounds how long this takes.
func drain(body io.Reader) { _, _ = io.Copy(io.Discard, body) }

func (api *API) serveIfRoom(w http.ResponseWriter, r *http.Request) {
	select {
	case api.inFlight <- struct{}{}:
		defer func() { <-api.inFlight }()
		api.routes.ServeHTTP(w, r)
	default:
		writeError(w, http.StatusServiceUnavailable, fmt.Errorf("%d calls are under way, which is the limit: try again", maxCalls))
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
	writeError(w, http.StatusMethodNotAllowed, fmt.Errorf("this route does not take %.20s: use %s", r.Method, allowed))
}
