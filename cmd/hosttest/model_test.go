//go:build hosts

package hosttest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// step is one thing that the scripted model asks for: one of Mesh's tools, a shell command, a new file, or to read one.
type step struct {
	tool, arguments string
	shell           string
	file            string
	read            string
	ends            bool               // the turn
	lazy            func(request) step // for one that depends on what came before
}

func tool(name, arguments string, values ...any) step {
	return step{tool: name, arguments: fmt.Sprintf(arguments, values...)}
}

func shell(command string) step { return step{shell: command} }

// endTurn answers, so that the steps after it are for the session's next turn.
func endTurn() step { return step{ends: true} }

// written is what a new file holds.
const written = "package limit\n"

func create(path string) step { return step{file: path} }

func read(path string) step { return step{read: path} }

// dialect is a model API, as one host speaks it.
type dialect interface {
	read(body []byte) (request, error)
	call(w io.Writer, id string, s step)
	finish(w io.Writer)
}

// request is what matters of one request to the model.
type request struct {
	body    string
	tools   []string          // those on offer, with whatever prefix the host adds
	results map[string]string // by call id
}

// offer is a tool, or a namespace of them.
type offer struct {
	Name  string
	Tools []offer
}

func names(offers []offer) (all []string) {
	for _, o := range offers {
		all = append(append(all, o.Name), names(o.Tools)...)
	}
	return all
}

// model plays a script, and keeps what it is sent.
type model struct {
	*httptest.Server
	mu       sync.Mutex
	dialect  dialect
	script   []step
	requests []request
}

func newModel(t *testing.T) *model {
	m := new(model)
	m.Server = httptest.NewServer(m)
	t.Cleanup(m.Close)
	return m
}

// play has the model follow a script while session runs, and returns the requests that it got.
func (m *model) play(d dialect, script []step, session func()) []request {
	m.mu.Lock()
	m.dialect, m.script, m.requests = d, script, nil
	m.mu.Unlock()
	session()
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		http.NotFound(w, r)
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	body, readErr := io.ReadAll(r.Body)
	got, err := m.dialect.read(body)
	if readErr != nil || err != nil {
		http.Error(w, fmt.Sprint("the scripted model cannot read this: ", readErr, err), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	if len(got.tools) == 0 { // an aside, such as asking for the session's title
		m.dialect.finish(w)
		return
	}
	got.body = string(body)
	m.requests = append(m.requests, got)
	next, s := len(m.requests)-1, endTurn()
	if next < len(m.script) {
		s = m.script[next]
	}
	if s.lazy != nil {
		s = s.lazy(got)
	}
	if s.ends {
		m.dialect.finish(w)
	} else {
		m.dialect.call(w, callID(next), s)
	}
}

// asked counts the requests so far.
func (m *model) asked() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.requests)
}

func callID(step int) string { return fmt.Sprint("call_", step) }

// event writes a server-sent event whose data repeats its name as "type", before the given JSON members.
func event(w io.Writer, name, members string, values ...any) {
	object := strings.TrimSuffix(fmt.Sprintf(`"type":%q,`, name)+fmt.Sprintf(members, values...), ",")
	fmt.Fprintln(w, "event:", name)
	data(w, "{%s}", object)
}

// data ends a server-sent event.
func data(w io.Writer, format string, values ...any) {
	fmt.Fprintf(w, "data: %s\n\n", fmt.Sprintf(format, values...))
}

// text is content that comes either as a string or as a list of blocks.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	var blocks []struct{ Text string }
	if json.Unmarshal(data, &blocks) != nil {
		return json.Unmarshal(data, (*string)(t))
	}
	for _, block := range blocks {
		*t += text(block.Text)
	}
	return nil
}
