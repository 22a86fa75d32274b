package review

import (
	"context"
	"errors"

	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/project"
	"mesh/engine/task"
	"mesh/engine/team"
)

// Case is one thing that waits for a verdict, in full. One of its pointers is set.
type Case struct {
	Key     string
	Kind    Kind
	ID      string
	Version int // passed back as the caller's Seen, it confines a verdict to what is shown here
	Uses    int
	Dispute *memory.Dispute
	Memory  *memory.Memory
	Task    *task.Shown // its history comes out of quarantine with it
	Held    team.Held   // if it waits to be shared
}

// loadCase reads what an entry stands for. It returns nil if that has just gone.
func loadCase(ctx context.Context, p *project.Project, entry Entry) (*Case, error) {
	found := &Case{Key: entry.Key, Kind: entry.Kind, ID: entry.id, Uses: entry.Uses}
	var err error
	if entry.Kind == Conflict {
		found.Dispute, found.Version, err = p.Memories.Dispute(p.Caller, entry.id)
		if err != nil || found.Dispute == nil {
			return nil, err
		}
		p.Explain(ctx, &found.Dispute.Existing, &found.Dispute.New)
		return found, nil
	}

	p.AllowReview()
	found.Version, err = store.Version(p.Store.DB, entry.id)
	if err != nil {
		return nil, err
	}
	if entry.Kind == Share {
		found.Held, err = team.Of(p).Describe(entry.id)
		if err != nil {
			return nil, err
		}
	}
	memories, err := p.Memories.ByID(p.Caller, []string{entry.id})
	if err != nil {
		return nil, err
	}
	if m, isMemory := memories[entry.id]; isMemory {
		p.Explain(ctx, &m)
		found.Memory = &m
		return found, nil
	}

	shown, err := p.Tasks.Show(p.Caller, entry.id)
	if errors.Is(err, task.ErrNotFound) {
		return nil, nil
	}
	if err != nil || !shown.Item.Shows(p.Caller) {
		return nil, err
	}
	found.Task = &shown
	return found, nil
}
