package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"mesh/cmd/internal/scratch"
)

func (p *project) fill(ctx context.Context, record string) error {
	w := newTextGenerator(p.vocabulary, ledgerStream, 0)
	commits := 1 + min(p.Tasks/10, 200)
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
	data, err := json.Marshal(p.fillRecord)
	if err != nil {
		return err
	}
	return os.WriteFile(record, data, 0o644)
}

// fillMemories learns the first 10,000 over MCP, which is about as many as agents ever store, and imports the rest.
func (p *project) fillMemories(ctx context.Context) error {
	const (
		maxLearned = 10_000
		perFile    = 100_000
	)
	types := strings.Fields("fact fact fact fact decision context process error result preference")
	err := p.session(ctx, func(agent *scratch.Agent) error {
		for i := range min(p.Memories, maxLearned) {
			if err := learn(ctx, agent, p.stored(i), types[i%len(types)]); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}

	for first := maxLearned; first < p.Memories; first += perFile {
		records := [][]string{{"content", "type"}}
		for i := first; i < min(p.Memories, first+perFile); i++ {
			records = append(records, []string{p.stored(i), types[i%len(types)]})
		}
		if err := importCSV(p.World, records); err != nil {
			return err
		}
	}
	return nil
}

// importCSV returns when the memories have their vectors.
func importCSV(w scratch.World, records [][]string) error {
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(records); err != nil {
		return err
	}
	path := filepath.Join(w.Home, "memories.csv")
	if err := os.WriteFile(path, text.Bytes(), 0o600); err != nil {
		return err
	}
	defer os.Remove(path)
	_, err := w.Run("mesh", "import", path)
	return err
}

// fillTasks leaves most tasks done, as in a project of some age, and a tenth with a commit.
func (p *project) fillTasks(ctx context.Context, agent *scratch.Agent, w *textGenerator) error {
	for i := range p.Tasks {
		id, err := createTask(ctx, agent, w)
		if err != nil {
			return err
		}
		if i%10 == 0 {
			if err := p.commitInBoth(w, id); err != nil {
				return err
			}
		}
		for _, status := range statusesOf(i) {
			if err := moveTask(ctx, agent, id, status, w.memory()); err != nil {
				return err
			}
		}
	}
	return nil
}

// commitInBoth makes the same commit, which names a task, in the project and in its twin.
func (p *project) commitInBoth(w *textGenerator, taskID string) error {
	path := w.path()
	content := w.memory()
	message := w.title() + " (" + taskID + ")"
	if err := p.Commit(path, content, message); err != nil {
		return err
	}
	return p.twin.Commit(path, content, message)
}

// statusesOf lists the statuses that the ith task goes through.
func statusesOf(i int) []string {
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
