package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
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

// filling is what a filled folder remembers of itself.
type filling struct {
	size
	MemoryBytes int64 // how much the memories made the store grow
}

// project is a filled repository, and a twin with the same history that Mesh never saw.
type project struct {
	scratch.World
	twin scratch.World
	filling
	vocabulary []string
	fresh      *writer // text that no earlier run on this project used
}

// openProject fills an empty root, or takes up one that was filled to the same size.
func openProject(ctx context.Context, root, mesh string, want size, talk io.Writer) (*project, error) {
	models := os.Getenv("MESH_MODELS")
	vocabulary, err := readVocabulary(models)
	if err != nil {
		return nil, err
	}
	p, record := &project{vocabulary: vocabulary}, filepath.Join(root, "filling.json")
	if entries, _ := os.ReadDir(root); len(entries) > 0 {
		if kept, err := readRows[filling](record); err == nil && len(kept) == 1 {
			p.filling = kept[0]
		}
		if p.size != want {
			return nil, fmt.Errorf("%s is neither empty nor filled with %d memories and %d tasks: name another folder", root, want.Memories, want.Tasks)
		}
	}
	if p.World, err = scratch.New(root, mesh, models); err != nil {
		return nil, err
	}
	p.twin = p.World
	p.twin.Repo += "-twin"
	if p.size == want {
		err = p.setUp() // so that the hooks run this binary
	} else {
		fmt.Fprintf(talk, "Filling %s with %d memories and %d tasks.\n", p.Repo, want.Memories, want.Tasks)
		p.size = want
		err = p.fill(ctx, record)
	}
	if err != nil {
		return nil, err
	}
	return p, p.seedFreshText()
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
	p.fresh = newWriter(p.vocabulary, freshStream, runs)
	_, err = p.Run("git", "config", "meshbench.runs", fmt.Sprint(runs+1))
	return err
}

func (p *project) setUp() error {
	_, err := p.Run("mesh", "init", "--yes", "--agents", "claude-code,codex")
	return err
}

func (p *project) fill(ctx context.Context, record string) error {
	w, commits := newWriter(p.vocabulary, ledgerStream, 0), 1+min(p.Tasks/10, 200)
	for range commits {
		if err := p.Commit(w.path(), w.memory(), w.title()); err != nil {
			return err
		}
	}
	if _, err := p.Run("git", "clone", "--quiet", ".", p.twin.Repo); err != nil {
		return err
	}
	if err := p.setUp(); err != nil {
		return err
	}
	empty, err := p.storeBytes()
	if err != nil {
		return err
	}
	if err := p.fillMemories(ctx); err != nil {
		return err
	}
	full, err := p.storeBytes()
	if err != nil {
		return err
	}
	p.MemoryBytes = full - empty
	if err := p.session(ctx, func(agent *scratch.Agent) error { return p.fillTasks(ctx, agent, w) }); err != nil {
		return err
	}
	data, err := json.Marshal(p.filling)
	return cmp.Or(err, os.WriteFile(record, data, 0o644))
}

// stored is the text of the ith memory, which can thus be asked about without being kept.
func (p *project) stored(i int) string {
	return newWriter(p.vocabulary, memoryStream, uint64(i)).memory()
}

func (p *project) newQuery() string { return p.fresh.query(p.stored(p.fresh.IntN(p.Memories))) }

// fillMemories has an agent learn as many as agents come to, and imports the rest.
func (p *project) fillMemories(ctx context.Context) error {
	const learned, perFile = 10_000, 100_000
	types := strings.Fields("fact fact fact fact decision context process error result preference")
	err := p.session(ctx, func(agent *scratch.Agent) (err error) {
		for i := 0; i < min(p.Memories, learned) && err == nil; i++ {
			err = learn(ctx, agent, p.stored(i), types[i%len(types)])
		}
		return err
	})
	for first := learned; first < p.Memories && err == nil; first += perFile {
		records := [][]string{{"content", "type"}}
		for i := first; i < min(p.Memories, first+perFile); i++ {
			records = append(records, []string{p.stored(i), types[i%len(types)]})
		}
		err = importCSV(p.World, records)
	}
	return err
}

// importCSV returns when the memories have their vectors.
func importCSV(w scratch.World, records [][]string) error {
	var text bytes.Buffer
	path := filepath.Join(w.Home, "memories.csv")
	if err := cmp.Or(csv.NewWriter(&text).WriteAll(records), os.WriteFile(path, text.Bytes(), 0o600)); err != nil {
		return err
	}
	_, err := w.Run("mesh", "import", path)
	return errors.Join(err, os.Remove(path))
}

// fillTasks leaves most tasks done, as in a project of some age, and a tenth with a commit.
func (p *project) fillTasks(ctx context.Context, agent *scratch.Agent, w *writer) error {
	for i := range p.Tasks {
		id, err := createTask(ctx, agent, w)
		if err != nil {
			return err
		}
		if i%10 == 0 {
			path, content, message := w.path(), w.memory(), w.title()+" ("+id+")"
			if err := cmp.Or(p.Commit(path, content, message), p.twin.Commit(path, content, message)); err != nil {
				return err
			}
		}
		for _, status := range life(i) {
			if err := moveTask(ctx, agent, id, status, w.memory()); err != nil {
				return err
			}
		}
	}
	return nil
}

// life lists the statuses that the ith task goes through.
func life(i int) []string {
	switch {
	case i%100 == 0:
		return []string{"in_progress"}
	case i%50 == 1:
		return []string{"in_progress", "blocked"}
	case i%20 == 2:
		return []string{"cancelled"}
	case i%5 == 3:
		return nil
	}
	return []string{"in_progress", "done"}
}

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

// storeBytes is right only while no process has the store open, and so no write-ahead log is left.
func (p *project) storeBytes() (int64, error) {
	var status struct{ Store string }
	if err := p.decode(&status, "status"); err != nil {
		return 0, err
	}
	info, err := os.Stat(status.Store)
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}
