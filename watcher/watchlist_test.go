package watcher

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/fsnotify/fsnotify"
)

func newWatchList(t *testing.T) *watchList {
	t.Helper()
	events, err := fsnotify.NewWatcher()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { events.Close() })
	return &watchList{Watcher: events}
}

func TestWhichEventsCallForAPass(t *testing.T) {
	root := t.TempDir()
	if err := os.Mkdir(filepath.Join(root, "refs"), 0o700); err != nil {
		t.Fatal(err)
	}
	w := newWatchList(t)
	w.follow([]string{filepath.Join(root, "AGENTS.md"), filepath.Join(root, "refs"), filepath.Join(root, ".claude", "CLAUDE.md")})

	for name, want := range map[string]bool{
		"AGENTS.md":          true,
		"refs/main":          true,
		".claude":            true,
		".claude/CLAUDE.md":  true,
		".claude/other.json": false,
		"main.go":            false,
	} {
		if got := w.concerns(fsnotify.Event{Name: filepath.Join(root, name)}); got != want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestTheWatchMovesToAFolderOnceItExists(t *testing.T) {
	root := t.TempDir()
	folder := filepath.Join(root, "rules")
	w := newWatchList(t)
	expect := func(wantAdded bool, wantFolder string) {
		t.Helper()
		added := w.follow([]string{filepath.Join(folder, "mesh.md")})
		if added != wantAdded || !slices.Equal(w.WatchList(), []string{wantFolder}) {
			t.Errorf("added: %t, watching %q", added, w.WatchList())
		}
	}

	expect(true, root)
	expect(false, root)
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	expect(true, folder)
}
