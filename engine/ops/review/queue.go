package review

import (
	"context"
	"errors"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/project"
	"mesh/engine/task"
)

// Queue is what waits for a person's verdict: conflicts, then memories and tasks in quarantine.
type Queue struct {
	Entries []Entry // the first few of each kind
	Total   int
	Private int // how many more are hidden from this caller
}

// Entry is enough of an Item to recognise it.
type Entry struct {
	ID, Text string
	Kind     string // conflict, memory, proposal, task or goal
}

// Queue lists up to limit entries of each kind.
func (o *Ops) Queue(ctx context.Context, c caller.Caller, limit int) (queue Queue, err error) {
	p, err := o.projects.Begin(ctx, c, "review", project.Reads)
	if err != nil {
		return queue, err
	}
	defer p.End(&err)

	queue, err = readQueue(p, p.Caller, limit)
	if err != nil || p.Caller.IncludePrivate || c.IsAgent() {
		return queue, err
	}
	p.Caller.IncludePrivate = true
	withPrivate, err := readQueue(p, p.Caller, 1)
	if err != nil {
		return queue, err
	}
	queue.Private = max(0, withPrivate.Total-queue.Total)
	return queue, nil
}

func readQueue(p *project.Project, c caller.Caller, limit int) (Queue, error) {
	conflicts, err := p.Memories.Contradictions(c, memory.ContradictionListing{})
	if err != nil {
		return Queue{}, err
	}
	c.Reviewing = !c.IsAgent()
	quarantined, err := p.Memories.Inspect(c, memory.Listing{QuarantinedOnly: true, Limit: &limit})
	if err != nil {
		return Queue{}, err
	}
	items, err := p.Tasks.Quarantined(c)
	if err != nil {
		return Queue{}, err
	}

	queue := Queue{Total: conflicts.Count + quarantined.Total + len(items)}
	for _, conflict := range conflicts.Contradictions[:min(len(conflicts.Contradictions), limit)] {
		queue.Entries = append(queue.Entries, Entry{ID: conflict.ID, Text: conflict.NewContent, Kind: "conflict"})
	}
	for _, m := range quarantined.Memories {
		kind := "memory"
		if m.Source != "" {
			kind = "proposal"
		}
		queue.Entries = append(queue.Entries, Entry{ID: m.ID, Text: m.Content, Kind: kind})
	}
	for _, item := range items[:min(len(items), limit)] {
		queue.Entries = append(queue.Entries, Entry{ID: item.ID, Text: item.Title, Kind: string(item.Kind)})
	}
	return queue, nil
}

// Item is one thing that waits for a verdict, in full. One of its pointers is set.
type Item struct {
	ID      string
	Version int // passed back as the caller's Seen, it confines a verdict to what is shown here
	Dispute *memory.Dispute
	Memory  *memory.Memory
	Task    *task.Shown // its history comes out of quarantine with it
}

// Item returns what waits under a whole id, or nil if nothing does any more.
func (o *Ops) Item(ctx context.Context, c caller.Caller, id string) (item *Item, err error) {
	p, err := o.projects.Begin(ctx, c, "review", project.Reads)
	if err != nil {
		return nil, err
	}
	defer p.End(&err)
	p.RefreshMemories(ctx)

	dispute, version, err := p.Memories.Dispute(p.Caller, id)
	if err != nil {
		return nil, err
	}
	if dispute != nil {
		p.Explain(ctx, &dispute.Existing, &dispute.New)
		return &Item{ID: id, Version: version, Dispute: dispute}, nil
	}

	p.AllowReview()
	version, err = store.Version(p.Store.DB, id)
	if err != nil {
		return nil, err
	}
	quarantined, err := p.Memories.InQuarantine(p.Caller, id)
	if err != nil {
		return nil, err
	}
	if quarantined != nil {
		return &Item{ID: id, Version: version, Memory: quarantined}, nil
	}

	shown, err := p.Tasks.Show(p.Caller, id)
	if errors.Is(err, task.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	t := shown.Item
	if t.ID != id || !t.Quarantined || !t.Shows(p.Caller) || t.Status == task.Cancelled {
		return nil, nil
	}
	return &Item{ID: id, Version: version, Task: &shown}, nil
}
