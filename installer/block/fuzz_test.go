package block

import (
	"bytes"
	"testing"
)

func FuzzPut(f *testing.F) {
	blocks := []Block{{Syntax: Markdown(), Version: 2, Body: "Ask Mesh first.\n"}, {Syntax: Shell(), Version: 2, Body: "mesh hook git\n"}}
	for _, seed := range []string{"", "# Rules\r\n\r\ntext", "#!/bin/sh\nexit 0\n", "```\nopen", "\ufeff---\na: b\n---\n", blocks[0].String(), "a\n" + blocks[1].String() + "\nb"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, b := range blocks {
			put, err := b.Put(data)
			if err != nil {
				continue
			}
			if again, err := b.Put(put); err != nil || !bytes.Equal(again, put) {
				t.Fatalf("a second Put made %q of %q (%v)", again, put, err)
			}
			removed, err := b.Remove(put)
			if err != nil || b.Find(removed).Marked {
				t.Fatalf("Remove made %q of %q (%v)", removed, put, err)
			}
			theirs := !b.Find(data).Marked && !bytes.Contains(data, bytes.TrimSpace([]byte(b.Body)))
			if theirs && !bytes.Equal(bytes.Join(bytes.Fields(removed), nil), bytes.Join(bytes.Fields(data), nil)) {
				t.Fatalf("Put and Remove made %q of %q", removed, data)
			}
		}
	})
}
