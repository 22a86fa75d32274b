package hooks

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"mesh/engine"
	"mesh/engine/config"
	"mesh/engine/socket"
)

func TestAHookWorksByItselfIfTheSidecarFails(t *testing.T) {
	const sent = `{"prompt":"which port?"}`
	for fault, answer := range map[string]func(net.Conn){
		"it is silent": func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) },
		"it declines":  func(net.Conn) {},
		"it dies at work": func(conn net.Conn) {
			_ = json.NewDecoder(conn).Decode(new(relayed))
			_ = accept(conn)
		},
	} {
		root := t.TempDir()
		if err := os.Mkdir(filepath.Join(root, ".git"), 0o700); err != nil {
			t.Fatal(err)
		}
		e := engine.Open(config.Settings{Home: t.TempDir()})
		pretendToServe(t, socketName(e, root), answer)

		var output bytes.Buffer
		call := Call{Source: "claude-code", Event: "prompt", Dir: root, Stdin: strings.NewReader(sent), Stdout: &output}
		done := Relay(e, &call)
		left, err := io.ReadAll(call.Stdin)
		if done || output.Len() > 0 || err != nil || string(left) != sent {
			t.Errorf("when %s: done is %v, with the output %q and the input %q (%v)", fault, done, output.String(), left, err)
		}
	}
}

// pretendToServe returns once the socket takes connections.
func pretendToServe(t *testing.T, name string, answer func(net.Conn)) {
	ctx, cancel := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	t.Cleanup(serving.Wait)
	serving.Go(func() {
		defer cancel()
		if err := socket.Serve(ctx, name, answer); err != nil {
			t.Error(err)
		}
	})
	for ctx.Err() == nil {
		if conn, err := socket.Dial(ctx, name, time.Second); err == nil {
			conn.Close()
			return
		}
		time.Sleep(time.Millisecond)
	}
}
