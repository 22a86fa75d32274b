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
