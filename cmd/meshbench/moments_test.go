package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"mesh/cmd/internal/scratch"
)

func TestMomentsCountsTheTurnsInWhichMeshAsks(t *testing.T) {
	const labelled = `{"turns": [
		{"prompt": "add a phone field", "steps": [{"tool": "edit", "file": "C:\\app\\user.go", "old": "a", "new": "b"}], "answer": "Done."},
		{"prompt": "no, we never edit that by hand", "answer": "Sorry.", "lesson": "user.go is generated"},
		{"prompt": "check it on the shared host", "answer": "Done.", "lesson": "Checks run on the shared host"},
		{"prompt": "build it", "answer": "Built.", "steps": [
			{"tool": "shell", "command": "make", "output": "make: command not found", "failed": true},
			{"tool": "shell", "command": "go build"}]}]}`
	bin, transcripts := t.TempDir(), t.TempDir()
	if out, err := exec.Command("go", "build", "-tags", "sqlite_fts5", "-o", bin, "mesh/cmd/mesh").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if err := os.WriteFile(filepath.Join(transcripts, "one.json"), []byte(labelled), 0o600); err != nil {
		t.Fatal(err)
	}

	var out strings.Builder
	root := rootCommand()
	root.SetOut(&out)
	root.SetArgs([]string{"moments", "--mesh", scratch.Program(bin), "--only=lessons", transcripts})
	if err := root.Execute(); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"with a lesson: 1 of 2", "ordinary turns: 1 of 2", "forced another turn: 0 of 2"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in\n%s", want, out.String())
		}
	}
}
