package transcript

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func FuzzStream(f *testing.F) {
	samples, _ := filepath.Glob("testdata/*.json*") // the pattern is valid
	for _, name := range samples {
		text, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			if len(line) > 40 && len(line) < 1000 {
				f.Add(line)
			}
		}
	}
	f.Add(`{"info":{"id":"ses_1"},"messages":[{"info":{"role":"user"},"parts":[{"type":"text","text":"hello"}]}]}`)
	f.Add("\xff\xfeU\x00s\x00e\x00r\x00:\x00\r\x00")
	f.Add("")
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = Stream(t.Context(), strings.NewReader(text), "talk", func(m Message) { // it may refuse the text
			if m.Source.Line < 1 || m.Source.Line > len(text)+1 { // a text ends with a line that may be empty
				t.Errorf("%q is said to be on line %d", m.Text, m.Source.Line)
			}
		})
	})
}
