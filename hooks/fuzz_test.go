package hooks

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func FuzzPayload(f *testing.F) {
	recordings, _ := filepath.Glob("testdata/*.json") // the pattern is valid
	for _, name := range recordings {
		text, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(text)
	}
	f.Add([]byte(`{"prompt":"<hook_context>a</hook_context> b","toolArgs":"{}"}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		p := readPayload(bytes.NewReader(text))
		if strings.HasPrefix(p.prompt(), "<hook_context>") || len(p.edited()) > maxEdited {
			t.Errorf("the prompt is %q, and the files are %q", p.prompt(), p.edited())
		}
	})
}
