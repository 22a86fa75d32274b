package health

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"mesh/engine/guard"
)

const probeTimeout = 20 * time.Second

// probe starts an MCP server as a host would, but on a scratch store, and has it write and recall.
// It returns how many tools the server offers.
func probe(ctx context.Context, command []string, getenv func(string) string) (tools int, err error) {
	scratch, err := os.MkdirTemp("", "mesh-doctor-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(scratch)
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()

	var stderr bytes.Buffer
	server := exec.CommandContext(ctx, command[0], command[1:]...)
	server.Dir = scratch
	server.Stderr = &stderr
	server.WaitDelay = time.Second
	server.Env = []string{
		"HOME=" + scratch, "MESH_HOME=" + scratch, "MESH_NAMESPACE=doctor",
		"MESH_NO_AUTO_DAEMON=1", "MESH_NO_MODEL_DOWNLOAD=1",
		"PATH=" + getenv("PATH"), "SYSTEMROOT=" + getenv("SYSTEMROOT"),
	}
	requests, err := server.StdinPipe()
	if err != nil {
		return 0, err
	}
	replies, err := server.StdoutPipe()
	if err != nil {
		return 0, err
	}
	if err := server.Start(); err != nil {
		return 0, err
	}
	// A launcher's child may outlive it and hold the pipe, so the timeout closes that too.
	stopClosing := context.AfterFunc(ctx, func() { replies.Close() })
	defer stopClosing()

	client := mcpClient{requests, bufio.NewReader(replies)}
	tools, err = client.writeAndRecall()
	requests.Close()
	_ = server.Wait() // a host does not care how it ends
	if err != nil {
		return 0, withLastLine(err, stderr.String())
	}
	return tools, nil
}

// withLastLine adds to an error the last thing that the server said.
func withLastLine(err error, stderr string) error {
	const longest = 200
	said := strings.TrimSpace(stderr)
	if said == "" {
		return err
	}
	last := said[strings.LastIndexByte(said, '\n')+1:]
	return fmt.Errorf("%w (%s)", err, guard.Bounded(last, longest).String())
}

// mcpClient is as much of a client as one check needs. A library's would slow the start of every hook.
type mcpClient struct {
	requests io.Writer
	replies  *bufio.Reader
}

type mcpResult struct {
	Tools   []struct{}
	Content []struct{ Text string }
	IsError bool
}

func (c mcpClient) writeAndRecall() (tools int, err error) {
	const (
		hello = `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"mesh-doctor","version":"1"}}`
		fact  = "The doctor's stethoscope hangs in the scratch store"
	)
	if _, err := c.call("initialize", hello); err != nil {
		return 0, err
	}
	fmt.Fprintln(c.requests, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)

	listed, err := c.call("tools/list", `{}`)
	if err != nil {
		return 0, err
	}
	if _, err := c.call("tools/call", `{"name":"mesh_learn","arguments":{"content":"`+fact+`"}}`); err != nil {
		return 0, err
	}
	recalled, err := c.call("tools/call", `{"name":"mesh_recall","arguments":{"query":"stethoscope"}}`)
	if err != nil {
		return 0, err
	}
	if !strings.Contains(fmt.Sprint(recalled.Content), fact) {
		return 0, errors.New("it did not recall what it had just stored")
	}
	return len(listed.Tools), nil
}

// call sends a request and reads up to its reply. A write that fails shows as a missing answer.
func (c mcpClient) call(method, params string) (mcpResult, error) {
	fmt.Fprintf(c.requests, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params)
	for {
		line, err := c.replies.ReadBytes('\n')
		if err != nil {
			return mcpResult{}, fmt.Errorf("it did not answer %s", method)
		}

		var reply struct {
			Method string // set in a notification
			Result mcpResult
			Error  struct{ Message string }
		}
		if err := json.Unmarshal(line, &reply); err != nil {
			return mcpResult{}, fmt.Errorf("it printed %.60q, which is not MCP", line)
		}
		if reply.Error.Message != "" || reply.Result.IsError {
			return mcpResult{}, fmt.Errorf("%s failed: %.200s", method, cmp.Or(reply.Error.Message, fmt.Sprint(reply.Result.Content)))
		}
		if reply.Method == "" {
			return reply.Result, nil
		}
	}
}
