package engine

import (
	"cmp"
	"context"
	"errors"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
)

// Docket is what waits for a person's verdict: conflicts, then memories and tasks in quarantine.
type Docket struct {
	Matters []Matter // the first few of each kind
	Total   int
	Private int // more, which are hidden from this caller
}

// Matter is enough of a Case to recognise it.
type Matter struct {
	ID, Text string
	Kind     string // conflict, memory, proposal, task or goal
}

// Docket lists up to most matters of each kind.
func (e *Engine) Docket(ctx context.Context, c caller.Caller, most int) (Docket, error) {
	return audited(ctx, e.Project, c, "review", Reads, func(p *Project) (Docket, error) {
		own, err := docket(p, p.Caller, most)
		if err != nil || p.Caller.IncludePrivate || c.IsAgent() {
			return own, err
		}
		p.Caller.IncludePrivate = true
		all, err := docket(p, p.Caller, 1)
		own.Private = max(0, all.Total-own.Total)
		return own, err
	})
}

func docket(p *Project, c caller.Caller, most int) (Docket, error) {
	conflicts, conflictsErr := p.Memories.Contradictions(c, memory.ContradictionListing{})
	c.Reviewing = !c.IsAgent()
	held, heldErr := p.Memories.Inspect(c, memory.Listing{QuarantinedOnly: true, Limit: &most})
	items, itemsErr := p.Tasks.Quarantined(c)
	d := Docket{Total: conflicts.Count + held.Total + len(items)}
	for _, conflict := range conflicts.Contradictions[:min(len(conflicts.Contradictions), most)] {
		d.Matters = append(d.Matters, Matter{conflict.ID, conflict.NewContent, "conflict"})
	}
	for _, m := range held.Memories {
		kind := "memory"
		if m.Source != "" {
			kind = "proposal"
		}
		d.Matters = append(d.Matters, Matter{m.ID, m.Content, kind})
	}
	for _, item := range items[:min(len(items), most)] {
		d.Matters = append(d.Matters, Matter{item.ID, item.Title, string(item.Kind)})
	}
	return d, cmp.Or(conflictsErr, heldErr, itemsErr)
}

// Case is one thing that waits for a verdict, in full. One of its pointers is set.
type Case struct {
	ID      string
	Version int // as a caller's Seen, it confines a verdict to what is shown here
	Dispute *memory.Dispute
	Memory  *memory.Memory
	Task    *task.Shown // its history comes out of quarantine with it
}

// Case returns what waits under a whole id, or nil if nothing does any more.
func (e *Engine) Case(ctx context.Context, c caller.Caller, id string) (*Case, error) {
	return audited(ctx, e.Knowledge, c, "review", Reads, func(p *Project) (_ *Case, err error) {
		out := &Case{ID: id}
		if out.Dispute, out.Version, err = p.Memories.Dispute(p.Caller, id); err != nil || out.Dispute != nil {
			return out, err
		}
		p.Caller.Reviewing = !c.IsAgent()
		if out.Version, err = store.Version(p.store.db, id); err != nil {
			return nil, err
		}
		if out.Memory, err = p.Memories.Held(p.Caller, id); err != nil || out.Memory != nil {
			return out, err
		}
		shown, err := p.Tasks.Show(p.Caller, id)
		if item := shown.Item; item.ID == id && item.Quarantined && item.Shows(p.Caller) && item.Status != task.Cancelled {
			out.Task = &shown
			return out, err
		}
		if errors.Is(err, task.ErrNotFound) {
			err = nil
		}
		return nil, err
	})
}
