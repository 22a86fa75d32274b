package hooks

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The files in testdata were recorded from the real hosts.
func TestRecordedPayloads(t *testing.T) {
	recordings, err := filepath.Glob("testdata/*.json")
	if err != nil || len(recordings) == 0 {
		t.Fatal("no recordings", err)
	}
	for _, name := range recordings {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		p := readPayload(strings.NewReader("\ufeff" + string(text)))
		if p.session() == "" || p.dir() != "/home/user/project" {
			t.Errorf("%s: session %q in %q", name, p.session(), p.dir())
		}
		if strings.Contains(name, "Tool") {
			if files := p.edited(); len(files) != 1 || filepath.Base(files[0]) != "b.txt" {
				t.Errorf("%s: edited %q", name, files)
			}
		} else if p.prompt() != "hello" {
			t.Errorf("%s: prompt %q", name, p.prompt())
		}
	}
}

func TestAFieldOfAnotherTypeSpoilsNothingElse(t *testing.T) {
	p := readPayload(strings.NewReader(`{"tool_input":"text","prompt":7,"session_id":"s"}`))
	if p.session() != "s" {
		t.Errorf("session %q", p.session())
	}
}

func TestAHugePayloadIsUsedInPart(t *testing.T) {
	huge := strings.Repeat("x", 2*maxPayload+1)
	p := readPayload(strings.NewReader(`{"tool_input":{"content":"` + huge + `","file_path":"a.go"},"tool_name":"Write","session_id":"s"}`))
	if files := p.edited(); p.session() != "s" || len(files) != 1 || files[0] != "a.go" {
		t.Errorf("got the session %q and the files %q", p.session(), files)
	}
}

// The shapes are those of each host's source, or for Kiro of recordings that its users have published.
func TestTheFilesThatEditorsWrite(t *testing.T) {
	const patch = `*** Begin Patch\n*** Update File: a.go\n@@\n-old\n+new\n*** Add File: b.go\n+new\n*** End Patch`
	const replacements = `[{"filePath":"a.go","oldString":"x","newString":"y"},{"filePath":"b.go"},{"filePath":"a.go"}]`
	for text, want := range map[string]string{
		`"tool_name":"apply_patch","tool_input":{"input":"` + patch + `","explanation":"Why"}`:          "a.go b.go",
		`"tool_name":"multi_replace_string_in_file","tool_input":{"replacements":` + replacements + `}`: "a.go b.go",
		`"tool_name":"insert_edit_into_file","tool_input":{"filePath":"a.go","code":"x"}`:               "a.go",
		`"tool_name":"editFiles","tool_input":{"files":["a.go","b.go"]}`:                                "a.go b.go",
		`"tool_name":"mcp_tracker_create_issue","tool_input":{"files":["a.go"]}`:                        "",
		`"tool_name":"create_directory","tool_input":{"dirPath":"src"}`:                                 "",
		`"tool_name":"memory","tool_input":{"command":"create","path":"/memories/a.md"}`:                "",

		`"tool_name":"fs_write","tool_input":{},"tool_response":"Created the my file.go file."`:               "my file.go",
		`"tool_name":"fs_append","tool_input":{},"tool_response":"Appended the text to the a.go file.\n"`:     "a.go",
		`"tool_name":"str_replace","tool_input":{},"tool_response":"Replaced text in a (1).go"`:               "a (1).go",
		`"tool_name":"str_replace","tool_input":{},"tool_response":"Replaced text in a.go (2 occurrences)"`:   "a.go",
		`"tool_name":"str_replace","tool_input":{},"tool_response":"Caught an error while replacing in a.go"`: "",

		`"taskId":"t","postToolUse":{"toolName":"editor","parameters":{"path":"a.go","new_text":"x"}}`: "a.go",
		`"taskId":"t","preToolUse":{"toolName":"apply_patch","parameters":{"input":"` + patch + `"}}`:  "a.go b.go",
	} {
		p := readPayload(strings.NewReader("{" + text + "}"))
		if got := strings.Join(p.edited(), " "); got != want || p.isShell() {
			t.Errorf("%s edits %q, and is a command: %t", text, got, p.isShell())
		}
	}
}
