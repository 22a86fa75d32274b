package hooks

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"mesh/engine"
	"mesh/engine/socket"
)

// Serve does the work of the hooks that fire under root, until ctx ends. complete gives a call its callbacks.
func Serve(ctx context.Context, e *engine.Engine, root string, complete func(*engine.Engine, Call) Call) error {
	own := surroundings(e)
	if own == "" {
		return nil
	}
	warm := &warmEngine{sidecar: e}
	defer warm.closeIfUnused()

	return socket.Serve(ctx, socketName(e, root), func(conn net.Conn) {
		var request relayed
		if err := json.NewDecoder(conn).Decode(&request); err != nil || request.Surroundings != own {
			return
		}
		if err := accept(conn); err != nil {
			return
		}
		var output lockedBuffer
		twin := warm.acquire()
		defer warm.release()
		Run(twin, complete(twin, request.call(&output)))
		_ = conn.SetWriteDeadline(time.Now().Add(sessionBudget)) // it fails only on a closed connection
		_ = json.NewEncoder(conn).Encode(output.soFar())         // the hook may have gone
	})
}

// accept waits for the hook's word to go ahead.
func accept(conn net.Conn) error {
	signal := make([]byte, 1)
	if _, err := conn.Write(signal); err != nil {
		return err
	}
	_, err := io.ReadFull(conn, signal)
	return err
}

func (r relayed) call(output io.Writer) Call {
	environment := map[string]string{}
	for _, variable := range r.Environment {
		name, value, _ := strings.Cut(variable, "=")
		environment[variableKey(name)] = value
	}
	return Call{
		Source: r.Source,
		Event:  r.Event,
		Args:   r.Args,
		Dir:    r.Dir,
		Getenv: func(name string) string { return environment[variableKey(name)] },
		Stdin:  bytes.NewReader(r.Payload),
		Stdout: output,
	}
}

// variableKey ignores case on Windows, which spells PATH as Path.
func variableKey(name string) string {
	if runtime.GOOS == "windows" {
		return strings.ToUpper(name)
	}
	return name
}

// lockedBuffer takes the output of work that may go on past its budget.
type lockedBuffer struct {
	mu   sync.Mutex
	text []byte
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.text = append(b.text, p...)
	return len(p), nil
}

func (b *lockedBuffer) soFar() []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.text)
}
