package task

import (
	"slices"
	"strings"
	"testing"

	"mesh/engine/git"
)

func TestMentions(t *testing.T) {
	const id = "0123456789abcdef0123"
	// A "!" marks a name that closes its item.
	for message, want := range map[string]string{
		"task-1: add the cart (GOAL-2)":                    "task-1 goal-2",
		"feature/task-12_cart":                             "task-12",
		"task-1 task-2":                                    "task-1 task-2",
		"Add the cart\n\nCloses: task-1":                   "task-1!",
		"fixes task-1, task-2 and task-3; see task-4":      "task-1! task-2! task-3! task-4",
		"Resolved task-1 for goal-1, task-2":               "task-1 goal-1 task-2",
		"hotfix task-1":                                    "task-1",
		"subtask-1, task-3f2a, task-1234567890, task-":     "",
		`Revert "Closes task-1"`:                           "",
		"squash! Closes task-1":                            "",
		"task-2\nSquashed commit of the following: task-1": "task-2",
		"fixup! task-1\n\nMesh-Task: " + id + "\r\n":       id,
	} {
		var got []string
		for _, m := range mentionsIn(message, true) {
			if m.closes {
				m.name += "!"
			}
			got = append(got, m.name)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q names %q, want %q", message, got, want)
		}
	}
	if got := mentionsIn("Closes task-1\n\nMesh-Task: "+id, false); len(got) != 1 || got[0] != (mention{name: id, global: true}) {
		t.Errorf("a message from elsewhere names %v", got)
	}
}

func TestEvidenceCitesFiles(t *testing.T) {
	files := []git.FileChange{{Path: "src/auth/token.go"}, {Path: "docs/read me.md"}}
	for evidence, want := range map[string]bool{
		"src/auth/token.go": true, "./src/auth/token.go:42": true, "see `token.go`": true, "/home/dev/shop/src/auth/token.go": true,
		"src/auth/": true, "docs/read me.md": true,
		"auth": false, "en.go": false, "src/au": false, "go test ./...": false, "https://example.com/": false,
	} {
		if slices.ContainsFunc(files, func(f git.FileChange) bool { return Cites([]string{evidence}, f.Path) }) != want {
			t.Errorf("%q: want %t", evidence, want)
		}
	}
}
