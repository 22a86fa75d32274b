package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mesh/cmd/internal/scratch"
)

func TestSpeedPrintsEveryRowAndReusesAKeptProject(t *testing.T) {
	bin, kept := t.TempDir(), t.TempDir()
	if out, err := exec.Command("go", "build", "-tags", "sqlite_fts5", "-o", bin, "mesh/cmd/mesh").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	speed := func(args ...string) (string, error) {
		var out strings.Builder
		root := rootCommand()
		root.SetOut(&out)
		root.SetErr(&out)
		root.SetArgs(append([]string{"speed", "--mesh", scratch.Program(bin), "--keep", kept, "--memories=30", "--tasks=8", "--runs=2", "--idle=50ms", "--load=200ms"}, args...))
		err := root.Execute()
		return out.String(), err
	}

	table, err := speed()
	if err != nil {
		t.Fatalf("%v\n%s", err, table)
	}
	for _, r := range rows() {
		if !strings.Contains(table, "\n"+r.name+"  ") {
			t.Errorf("no row %q in\n%s", r.name, table)
		}
	}
	again, err := speed("--rows=learn")
	if err != nil || strings.Count(again, "\n") != 2 {
		t.Errorf("a second run should fill nothing, and print a heading and one row: %v\n%s", err, again)
	}
	beside, err := speed("--rows=MCP recall", "--rounds=2", "--beside", scratch.Program(bin))
	if err != nil || strings.Count(beside, "median") != 2 || !exists(kept+"-beside") {
		t.Errorf("a second binary should get a project and columns of its own: %v\n%s", err, beside)
	}
	if _, err := speed("--memories=31"); err == nil {
		t.Error("a project of another size was reused")
	}
}

func TestSpeedLeavesAFolderOfOtherFilesAlone(t *testing.T) {
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "notes.txt"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	_, err := openProject(t.Context(), root, "mesh", size{1, 5}, io.Discard)
	if entries, _ := os.ReadDir(root); err == nil || !strings.Contains(err.Error(), "neither empty") || len(entries) != 1 {
		t.Errorf("got %v, and the folder holds %v", err, entries)
	}
}

func TestTextIsSeededVariedAndOfTheStatedLength(t *testing.T) {
	vocabulary, err := readVocabulary(os.Getenv("MESH_MODELS"))
	if err != nil {
		t.Fatal(err)
	}
	p := project{vocabulary: vocabulary, fresh: newTextGenerator(vocabulary, freshStream, 0)}
	texts, words := map[string]bool{}, map[string]bool{}
	for i := range 3000 {
		memory := p.stored(i)
		query := p.fresh.query(memory)
		m, q := strings.Fields(memory), strings.Fields(query)
		if len(m) < 8 || len(m) > 25 || len(q) < 4 || len(q) > 12 || texts[memory] || texts[query] || memory != p.stored(i) {
			t.Fatalf("memory %d is %q, and its query %q", i, memory, query)
		}
		texts[memory], texts[query] = true, true
		for _, word := range m {
			words[word] = true
		}
	}
	if used := slices.DeleteFunc(slices.Clone(vocabulary), func(word string) bool { return !words[word] }); len(used) < 3000 {
		t.Errorf("only %d words of the vocabulary were used", len(used))
	}
}

func TestSummariseGoesByNearestRank(t *testing.T) {
	var samples []float64
	for i := range 100 {
		samples = append(samples, float64(100-i))
	}
	if median, p95 := summarise(samples); median != "50.0" || p95 != "95.0" {
		t.Errorf("got %s and %s", median, p95)
	}
}
