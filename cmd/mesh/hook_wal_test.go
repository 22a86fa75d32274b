package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestHooksLeaveOnlyShortLogsAndOnlyWithinATurn(t *testing.T) {
	w := newWorld(t)
	run(t, w, "mesh", "add", "The database listens on port 5433")
	logBytes := func() (longest int64) {
		project, err := filepath.Glob(filepath.Join(w.Home, ".mesh", "projects", "*", "*-wal"))
		check(t, err)
		for _, path := range append(project, filepath.Join(w.Home, ".mesh", "registry.db-wal")) {
			if wal, err := os.Stat(path); err == nil {
				longest = max(longest, wal.Size())
			}
		}
		return longest
	}
	hook := func(event string, session int) string {
		out, err := w.Feed(fmt.Sprintf(`{"session_id":"session-%d"}`, session), "mesh", "hook", "claude-code", event)
		check(t, err)
		return out
	}

	for session := range 50 {
		if brief := hook("session-start", session); !strings.Contains(brief, "5433") {
			t.Fatalf("the brief is %q", brief)
		}
		if size := logBytes(); size > 512<<10 || session == 0 && size == 0 {
			t.Fatalf("after session %d, the longest log has %d bytes", session, size)
		}
	}
	if audit := run(t, w, "mesh", "why", "--limit", "100"); strings.Count(audit, "brief") != 50 {
		t.Errorf("the audit log lacks some briefs:\n%s", audit)
	}

	for i, event := range []string{"stop", "session-end"} {
		hook("session-start", 100+i)
		hook(event, 100+i)
		if size := logBytes(); size != 0 {
			t.Errorf("a log of %d bytes is left after the %s hook", size, event)
		}
	}
}
