package git

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A ref that is rewritten in place is empty for an instant, and for good if the process is killed then.
func TestARefIsReplacedWhole(t *testing.T) {
	const ref = "refs/fetched/a"
	dir, first, second := t.TempDir(), strings.Repeat("1", 40), strings.Repeat("2", 40)
	archive, err := OpenArchive(dir)
	if err != nil {
		t.Fatal(err)
	}
	old := filepath.Join(dir, "old")
	if err := errors.Join(archive.SetRef(ref, first), os.Link(filepath.Join(dir, ref), old), archive.SetRef(ref, second)); err != nil {
		t.Fatal(err)
	}
	was, _ := os.ReadFile(old)
	if refs, err := archive.Refs(); err != nil || refs[ref] != second || string(was) != first+"\n" {
		t.Errorf("the refs are %v (%v), and the old file holds %q", refs, err, was)
	}
}
