package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"mesh/cmd/internal/scratch"
)

// Streams of made-up text that stay apart.
const (
	memoryStream = iota
	ledgerStream
	freshStream
)

type size struct{ Memories, Tasks int }

// fillRecord is saved in a filled folder, so that a later run can reuse it.
type fillRecord struct {
	size
	MemoryBytes int64 // how much the memories made the store grow
}

// project is a filled repository, and a twin with the same history that Mesh never saw.
type project struct {
	scratch.World
	twin scratch.World
	fillRecord
	vocabulary []string
	fresh      *textGenerator // text that no earlier run on this project used
}

// openProject fills an empty root, or reuses one that was filled to the same size.
func openProject(ctx context.Context, root, mesh string, want size, progress io.Writer) (*project, error) {
	models := os.Getenv("MESH_MODELS")
	vocabulary, err := readVocabulary(models)
	if err != nil {
		return nil, err
	}
	recordPath := filepath.Join(root, "filling.json")
	record := readFillRecord(recordPath)
	isFilled := record.size == want
	if entries, _ := os.ReadDir(root); len(entries) > 0 && !isFilled {
		return nil, fmt.Errorf("%s is neither empty nor filled with %d memories and %d tasks: name another folder",
			root, want.Memories, want.Tasks)
	}

	world, err := scratch.New(root, mesh, models)
	if err != nil {
		return nil, err
	}
	p := &project{World: world, twin: world, fillRecord: record, vocabulary: vocabulary}
	p.twin.Repo += "-twin"
	if isFilled {
		err = p.setUp() // so that the hooks run this binary
	} else {
		fmt.Fprintf(progress, "Filling %s with %d memories and %d tasks.\n", p.Repo, want.Memories, want.Tasks)
		p.size = want
		err = p.fill(ctx, recordPath)
	}
	if err != nil {
		return nil, err
	}
	return p, p.seedFreshText()
}

// readFillRecord returns the zero record if there is no sound one.
func readFillRecord(path string) fillRecord {
	records, err := readRows[fillRecord](path)
	if err != nil || len(records) != 1 {
		return fillRecord{}
	}
	return records[0]
}

// seedFreshText counts the runs in the repository's own settings.
func (p *project) seedFreshText() error {
	out, err := p.Run("git", "config", "--default=0", "meshbench.runs")
	if err != nil {
		return err
	}
	runs, err := strconv.ParseUint(strings.TrimSpace(out), 10, 64)
	if err != nil {
		return err
	}
	p.fresh = newTextGenerator(p.vocabulary, freshStream, runs)
	_, err = p.Run("git", "config", "meshbench.runs", fmt.Sprint(runs+1))
	return err
}

func (p *project) setUp() error {
	_, err := p.Run("mesh", "init", "--yes", "--agents", "claude-code,codex")
	return err
}

// stored is the text of the ith memory, which can thus be asked about without being kept.
func (p *project) stored(i int) string {
	return newTextGenerator(p.vocabulary, memoryStream, uint64(i)).memory()
}

func (p *project) newQuery() string { return p.fresh.query(p.stored(p.fresh.IntN(p.Memories))) }

// session runs work against a server of its own.
func (p *project) session(ctx context.Context, work func(*scratch.Agent) error) error {
	agent, err := p.Connect(ctx, "meshbench")
	if err != nil {
		return err
	}
	return errors.Join(work(agent), agent.Close())
}

// decode runs a mesh command with --json.
func (p *project) decode(reply any, args ...string) error {
	out, err := p.Run("mesh", append(args, "--json")...)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(out), reply)
}
