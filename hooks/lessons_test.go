package hooks

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mesh/hooks/lesson"
)

func TestTheTextOfEachHostsEdits(t *testing.T) {
	replaced := []lesson.Edit{{File: "a.go", Old: "x", New: "y"}}
	whole := []lesson.Edit{{File: "a.go", New: "y", IsWhole: true}}
	const patch = `*** Begin Patch\n*** Update File: a.go\n@@ f\n same\n-x\n+y\n*** Add File: b.go\n+z\n*** End Patch`
	for input, want := range map[string][]lesson.Edit{
		`"file_path":"a.go","old_string":"x","new_string":"y"`:             replaced,
		`"filePath":"a.go","oldString":"x","newString":"y"`:                replaced,
		`"path":"a.go","old_str":"x","new_str":"y"`:                        replaced,
		`"file_path":"a.go","edits":[{"old_string":"x","new_string":"y"}]`: {{File: "a.go", Old: "x\n", New: "y\n"}},
		`"file_path":"a.go","content":"y"`:                                 whole,
		`"path":"a.go","file_text":"y"`:                                    whole,
		`"file_path":"a.go","content":7`:                                   {{File: "a.go"}},
		`"command":"` + patch + `"`:                                        {{File: "a.go", Old: "x\n", New: "y"}, {File: "b.go", New: "z"}},
	} {
		p := readPayload(strings.NewReader(`{"tool_name":"Edit","tool_input":{` + input + `}}`))
		if got := p.changes(); !slices.Equal(got, want) {
			t.Errorf("%s: got %+v", input, got)
		}
	}
}

func TestHowFullTheContextIs(t *testing.T) {
	const (
		claude = `{"message":{"usage":{"input_tokens":%d,"cache_creation_input_tokens":100,"cache_read_input_tokens":600}},"type":"assistant"}` + "\n"
		codex  = `{"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":9000},` +
			`"last_token_usage":{"input_tokens":90,"total_tokens":100},"model_context_window":400}}}` + "\n"
		quoted = `{"type":"user","toolUseResult":{"usage":{"input_tokens":999}}}` + "\n"
	)
	for rows, want := range map[string]float64{
		fmt.Sprintf(claude, 1) + fmt.Sprintf(claude, 100) + quoted: 0.8,
		codex:  0.25,
		quoted: 0,
		"":     0,
	} {
		p := payload{Transcript: filepath.Join(t.TempDir(), "rows.jsonl")}
		p.Context.Size = 1000
		if err := os.WriteFile(p.Transcript, []byte(rows), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := p.contextFilled(); got != want {
			t.Errorf("%s: got %v", rows, got)
		}
	}
}
