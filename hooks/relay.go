package hooks

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mesh/engine"
	"mesh/engine/git"
	"mesh/engine/socket"
	"mesh/installer/host"
)

// A hook spends most of its time opening what the sidecar has open, so it asks the sidecar to do its work:
//
//	hook:    a relayed, as JSON
//	sidecar: one byte, to accept. It hangs up instead if it might answer differently.
//	hook:    one byte, to go ahead. A hook that has tired of waiting does the work itself, and it is not done twice.
//	sidecar: the hook's output, as a JSON string in base64
const acceptWait = 100 * time.Millisecond

// relayed is a Call on its way to the sidecar.
type relayed struct {
	Surroundings  string
	Source, Event string
	Args          []string
	Dir           string
	Environment   []string
	Payload       []byte
}

// IsMidTurn picks the events that an agent waits for at every step. The others end a turn, or may start long work.
func (c Call) IsMidTurn() bool {
	events := []host.Event{host.SessionStart, host.SubagentStart, host.Prompt, host.PreTool, host.PostTool, host.PostShell, host.ToolFailure}
	return slices.Contains(events, host.Event(c.Event))
}

// Relay has the repository's sidecar do a hook's work. If it does not, call is left fit for Run.
func Relay(e *engine.Engine, call *Call) (done bool) {
	if !call.IsMidTurn() {
		return false
	}
	conn, err := socket.Dial(context.Background(), socketName(e, git.NearestRoot(call.Dir)), acceptWait)
	if err != nil {
		return false
	}
	defer conn.Close()

	request := relayed{
		Surroundings: surroundings(e),
		Source:       call.Source,
		Event:        call.Event,
		Args:         call.Args,
		Dir:          call.Dir,
		Environment:  os.Environ(),
		Payload:      readObject(call.Stdin),
	}
	call.Stdin = bytes.NewReader(request.Payload)
	if err := offer(conn, request); err != nil {
		return false
	}

	var output []byte
	_ = conn.SetDeadline(time.Now().Add(call.budget() + 2*gracePeriod)) // it fails only on a closed connection
	if err := json.NewDecoder(conn).Decode(&output); err != nil {
		return errors.Is(err, os.ErrDeadlineExceeded) // then no time is left to do the work here
	}
	_, _ = call.Stdout.Write(output) // a host that has stopped listening is no fault of the hook's
	return true
}

// offer sends a request, and tells the sidecar to go ahead if it accepts in time.
func offer(conn net.Conn, request relayed) error {
	if err := conn.SetDeadline(time.Now().Add(acceptWait)); err != nil {
		return err
	}
	message, err := json.Marshal(request)
	if err != nil {
		return err
	}
	if _, err := conn.Write(message); err != nil {
		return err
	}
	signal := make([]byte, 1)
	if _, err := io.ReadFull(conn, signal); err != nil {
		return err
	}
	_, err = conn.Write(signal)
	return err
}

// surroundings describes what a hook's work depends on beside its call: the program, the settings, and the variables
// that git, the clock and the keyring read. It is empty where the program cannot be found.
func surroundings(e *engine.Engine) string {
	program, err := os.Executable()
	if err != nil {
		return ""
	}
	file, err := os.Stat(program)
	if err != nil {
		return ""
	}
	variables := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		starts := []string{"GIT_CONFIG", "GIT_CEILING_DIRECTORIES=", "XDG_CONFIG_HOME=", "TZ=", "DBUS_SESSION_BUS_ADDRESS="}
		return !slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(variable, start) })
	})
	slices.Sort(variables)
	return fmt.Sprintf("%s %d %d %#v %q", program, file.Size(), file.ModTime().UnixNano(), e.Settings, variables)
}

func socketName(e *engine.Engine, root string) string {
	if resolved, err := filepath.EvalSymlinks(root); err == nil {
		root = resolved
	}
	sum := sha256.Sum256([]byte(e.Settings.Home + "\x00" + root))
	return fmt.Sprintf("hooks-%x", sum[:8])
}
