package mcp

import (
	"io"
	"strings"
	"testing"

	"mesh/engine"
)

func TestALineOverTheLimitIsRefusedAndTheNextIsRead(t *testing.T) {
	huge := strings.Repeat("x", 3*engine.MaxRequest)
	const next = `{"id":2,"method":"ping"}` + "\n"
	for _, c := range []struct{ name, line, want string }{
		{"id first", `{"id":1,"method":"tools/call","params":{"a":"` + huge + `"}}`, `"id":1,"result":`},
		{"id last", `{"method":"ping","params":{"id":9,"a":"` + huge + `"},"id":"z"}`, `"id":"z","error":`},
		{"no JSON", huge, `"id":null,"error":`},
		{"notification", `{"method":"notifications/progress","params":"` + huge + `"}`, ""},
	} {
		var replies strings.Builder
		passed, err := io.ReadAll(limitRequests(strings.NewReader(c.line+"\n"+next), &replies))
		if err != nil || string(passed) != next {
			t.Errorf("%s: passed on %.80q, %v", c.name, passed, err)
		}
		got := replies.String()
		if !strings.Contains(got, c.want) || strings.Contains(got, "1 MiB") != (c.want != "") {
			t.Errorf("%s: replied %.200q", c.name, got)
		}
	}
}

func TestALineAtTheLimitPasses(t *testing.T) {
	lines := strings.Repeat("x", engine.MaxRequest) + "\nunended"
	passed, err := io.ReadAll(limitRequests(strings.NewReader(lines), io.Discard))
	if err != nil || string(passed) != lines {
		t.Errorf("passed on %d of %d bytes, %v", len(passed), len(lines), err)
	}
}
