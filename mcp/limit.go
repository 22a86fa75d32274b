package mcp

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"

	"mesh/engine"
	"mesh/engine/abridge"
)

// limitedRequests passes on the lines that are within the limit, and itself refuses the others.
// The transport would read a line of any length into memory.
type limitedRequests struct {
	lines   *bufio.Reader
	replies io.Writer
	pending []byte // the unread rest of a line
	err     error  // what ended the input
}

func limitRequests(requests io.Reader, replies io.Writer) *limitedRequests {
	return &limitedRequests{lines: bufio.NewReaderSize(requests, engine.MaxRequest+len("\n")), replies: replies}
}

func (r *limitedRequests) Read(p []byte) (int, error) {
	for len(r.pending) == 0 {
		if r.err != nil {
			return 0, r.err
		}
		r.pending, r.err = r.lines.ReadSlice('\n')
		if errors.Is(r.err, bufio.ErrBufferFull) {
			r.err = r.refuseLine(r.pending)
			r.pending = nil
		}
	}
	n := copy(p, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

// refuseLine reads to the end of a line that is too long, since some clients put the request's id last.
func (r *limitedRequests) refuseLine(start []byte) error {
	const maxString, maxSize = 1 << 10, 16 << 10
	request := abridge.New(maxString, maxSize)
	request.Add(start)
	readErr := bufio.ErrBufferFull
	for errors.Is(readErr, bufio.ErrBufferFull) {
		var piece []byte
		piece, readErr = r.lines.ReadSlice('\n')
		request.Add(piece)
	}
	response := refusalOf(request.JSON())
	if response == nil {
		return readErr
	}
	if err := json.NewEncoder(r.replies).Encode(response); err != nil {
		return fmt.Errorf("refusing a request: %w", err)
	}
	return readErr
}

// refusalOf is the answer to a message that is too long. A notification gets none.
func refusalOf(abridged []byte) mcp.JSONRPCMessage {
	var request struct {
		ID     mcp.RequestId `json:"id"`
		Method mcp.MCPMethod `json:"method"`
	}
	_ = json.Unmarshal(abridged, &request) // what cannot be read is refused with a null id
	switch {
	case request.ID.IsNil() && request.Method != "":
		return nil
	case request.Method == mcp.MethodToolsCall:
		return mcp.NewJSONRPCResultResponse(request.ID, reply(Encode(nil, engine.ErrTooLarge)))
	}
	return mcp.NewJSONRPCError(request.ID, mcp.INVALID_REQUEST, engine.ErrTooLarge.Error(), nil)
}

// lockedWriter keeps a refusal from landing in the middle of another reply.
type lockedWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *lockedWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(p)
}
