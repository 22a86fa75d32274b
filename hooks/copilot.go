package hooks

import (
	"bytes"
	"time"
)

// awaitTranscript gives Copilot CLI a moment to write the turn's end. Its stop event has
// no answer in it, and comes while the transcript's latest rows are still in its buffer.
func (h *handler) awaitTranscript() {
	const patience, pause = time.Second, 10 * time.Millisecond
	path := h.transcript()
	// VS Code calls Mesh by the same id, and other hosts may inherit the variable.
	if path == "" || h.host.ID != "copilot" || h.Getenv("COPILOT_CLI") == "" {
		return
	}
	for start := time.Now(); !reachesStop(path) && time.Since(start) < patience; {
		time.Sleep(pause)
	}
}

// reachesStop reports whether a transcript ends in a stop hook that is still running: this one.
func reachesStop(path string) (reaches bool) {
	const tail = 16 << 10
	for row := range bytes.Lines(fileEnd(path, tail)) {
		if bytes.Contains(row, []byte(`"hookType":"agentStop"`)) {
			reaches = bytes.Contains(row, []byte(`"type":"hook.start"`))
		}
	}
	return reaches
}

// isCopilotSubagent reports whether the payload has a subagent's own id where the session's belongs.
func (p payload) isCopilotSubagent() bool { return p.Parent != "" && p.SessionID == p.Subagent }

// isNestedSubagent reports whether a subagent's parent is no session, but another subagent. Nothing then names its session.
func (h *handler) isNestedSubagent() bool {
	if !h.isCopilotSubagent() {
		return false
	}
	seen, err := h.project.Sessions().LastSeen(h.caller.Session)
	return err == nil && seen == 0
}
