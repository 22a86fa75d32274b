package web

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"mesh/engine"
	"mesh/engine/caller"
	"mesh/engine/memory"
	"mesh/engine/ops/memories"
	"mesh/engine/project"
)

// route is one method and path by which an operation is called.
type route struct {
	engine.Operation
	method    string
	path      string
	wildcards []string // the names in braces in the path
}

func routes(e *engine.Engine) (all []route) {
	for _, op := range e.Operations() {
		for _, pattern := range op.Routes {
			r := route{Operation: op}
			r.method, r.path, _ = strings.Cut(pattern, " ")
			for segment := range strings.SplitSeq(r.path, "/") {
				if strings.HasPrefix(segment, "{") {
					r.wildcards = append(r.wildcards, strings.Trim(segment, "{}"))
				}
			}
			all = append(all, r)
		}
	}
	return all
}

func (api *API) handle(to route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		out, err := api.call(w, r, to)
		if err != nil {
			writeError(w, StatusOf(err), err)
			return
		}
		// To a tool, forgetting what is not there is no failure. Here every unknown id is a 404.
		if forgotten, ok := out.(memories.ForgetReply); ok && forgotten.Status == "not_found" {
			writeError(w, http.StatusNotFound, fmt.Errorf("%w that was given; /inspect lists the ids", memory.ErrNotFound))
			return
		}
		writeReply(w, out)
	}
}

func (api *API) call(w http.ResponseWriter, r *http.Request, to route) (any, error) {
	c, err := api.callerOf(r)
	if err != nil {
		return nil, err
	}
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, fmt.Errorf("the URL's query cannot be read (%w): percent-encode its values", err)
	}
	for _, name := range to.wildcards {
		query.Set(name, r.PathValue(name))
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, engine.MaxRequest+1)) // the engine refuses the extra byte
	if err != nil {
		return nil, errors.New("the body did not arrive whole, so nothing was done: send it again")
	}
	release := api.limiter.acquire()
	defer release()
	start := time.Now()
	out, err := to.Call(project.Uninterrupted(r.Context()), c, body, query)
	w.Header().Set("Server-Timing", fmt.Sprintf("engine;dur=%.3f", time.Since(start).Seconds()*1000))
	return out, err
}

const agentHeader = "X-Mesh-Agent"

// callerOf is whoever started the server, or an agent that a person's request names.
func (api *API) callerOf(r *http.Request) (caller.Caller, error) {
	c := api.owner
	named := r.Header.Values(agentHeader)
	if len(named) == 0 || caller.Name(named[0]) == c.Agent {
		return c, nil
	}
	if c.IsAgent() { // under another's name, it would own that one's memories and mail
		return c, caller.Refuse("%s started this server, and cannot act as another agent: leave out %s", c.Agent, agentHeader)
	}
	return caller.Caller{Agent: caller.Name(named[0]), Dir: c.Dir, Namespace: c.Namespace}, nil
}
