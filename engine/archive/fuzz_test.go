package archive

import (
	"os"
	"testing"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// A file is refused for what it says, never by the store, and what is taken in can be exported and read again.
func FuzzImport(f *testing.F) {
	for _, path := range []string{"testdata/beads.jsonl", "testdata/server-memory.jsonl"} {
		text, err := os.ReadFile(path)
		check(f, err)
		f.Add(string(text))
	}
	const notes = "# Shop\n\n- Prices include tax\n- [ ] Add refunds\n"
	f.Add(notes)
	f.Add("content,tags,confidence\nOrders close at noon,shop,0.5\n")
	formats, source := []Format{"json", "markdown", "csv"}, newTarget(f)
	importInto(f, source, write(f, "notes.md", notes), Options{})
	for _, format := range formats {
		f.Add(exported(f, source, format))
	}
	f.Fuzz(func(t *testing.T, text string) {
		batch, err := Read(write(t, "file.md", text), func() (string, error) { return "", os.ErrPermission })
		if err != nil {
			return
		}
		target := newTarget(t)
		if _, err := target.Import(t.Context(), caller.Caller{}, batch, Options{}); store.Failed(err) {
			t.Fatal(err)
		}
		for _, format := range formats {
			if _, err := Read(write(t, "export", exported(t, target, format)), nil); err != nil {
				t.Errorf("%s: %v", format, err)
			}
		}
	})
}
