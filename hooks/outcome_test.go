package hooks

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func shellPayload(command, members string) payload {
	return readPayload(strings.NewReader(fmt.Sprintf(`{"tool_name":"Bash","tool_input":{"command":%q},%s}`, command, members)))
}

// The members are as the real CLIs send them, and as the documents of Cursor and Windsurf give them.
func TestHowEachHostReportsACommand(t *testing.T) {
	for members, want := range map[string]outcome{
		`"error":"Exit code 2\nno luck","is_interrupt":false`:                          {"no luck", true},
		`"error":"Exit code 3"`:                                                        {"", true},
		`"error":"Exit code 130\nno luck","is_interrupt":true`:                         {"no luck", false},
		`"tool_response":{"stdout":"fine","stderr":"error: none","interrupted":false}`: {"fine\nerror: none", false},

		`"tool_response":{"llmContent":"<untrusted_context>\nOutput: no luck\nExit Code: 2\nProcess Group PGID: 9\n</untrusted_context>"}`: {"no luck", true},
		`"tool_response":{"llmContent":"<untrusted_context>\nOutput: (empty)\nProcess Group PGID: 9\n</untrusted_context>"}`:               {"", false},

		`"tool_result":{"result_type":"success","text_result_for_llm":"no luck\n<shellId: 0 completed with exit code 2>"}`: {"no luck", true},
		`"toolResult":{"resultType":"success","textResultForLlm":"\n<shellId: 0 completed with exit code 0>"}`:             {"", false},

		`"tool_response":"no luck","exit_code":2`:     {"no luck", true},
		`"tool_response":"error: none","exit_code":0`: {"error: none", false},

		`"error_message":"no luck","failure_type":"error"`:         {"no luck", true},
		`"tool_output":"{\"exitCode\":-1,\"stdout\":\"no luck\"}"`: {"no luck", true},
		`"tool_output":"{\"exitCode\":0,\"stdout\":\"fine\"}"`:     {"fine", false},

		`"tool_response":{"success":false,"output":"","error":"no luck"}`: {"no luck", true},
		`"tool_response":{"success":true,"output":"fine","error":null}`:   {"fine", false},

		`"tool_response":"fatal: no luck"`: {"fatal: no luck", true},
		`"tool_response":"0 errors"`:       {"0 errors", false},
		`"tool_response":[7]`:              {"", false},
	} {
		p := shellPayload("make", members)
		if got := (outcome{p.output(), p.failed()}); got != want {
			t.Errorf("%s: got %+v", members, got)
		}
	}
}

func TestCodexHasTheExitCodeInItsTranscript(t *testing.T) {
	const row = `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":%q,` +
		`"aggregated_output":%q,"exit_code":%d,"duration":{"secs":0}}}}` + "\n"
	transcript := filepath.Join(t.TempDir(), "rollout.jsonl")
	rows := fmt.Sprintf(row, "long", strings.Repeat("line\n", 50_000), 2) + fmt.Sprintf(row, "passed", `,"exit_code":1,`, 0) + fmt.Sprintf(row, "silent", "", 1)
	if err := os.WriteFile(transcript, []byte(rows), 0o600); err != nil {
		t.Fatal(err)
	}
	for id, want := range map[string]bool{"long": true, "passed": false, "silent": true, "absent": false} {
		p := shellPayload("make", fmt.Sprintf(`"turn_id":"t","transcript_path":%q,"tool_use_id":%q,"tool_response":""`, transcript, id))
		if p.failed() != want {
			t.Errorf("%s: failed is %t", id, p.failed())
		}
	}
}

func TestAPipeDoesNotHideAFailure(t *testing.T) {
	for command, want := range map[string]bool{
		"make 2>&1 | tail -5":            true,
		"make; echo done":                true,
		"make && echo done":              false,
		"cat build.log | tail":           false,
		"grep -E 'Error|FAIL' build.log": false,
		"sed 's/a/b/;20q' build.log":     false,
	} {
		if p := shellPayload(command, `"tool_response":{"stdout":"make: *** [all] Error 1"}`); p.failed() != want {
			t.Errorf("%s: failed is %t", command, p.failed())
		}
	}
}
