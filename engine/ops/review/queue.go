package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/choice"
	"mesh/engine/memory"
	"mesh/engine/project"
	"mesh/engine/team"
)

// Kind is why something waits for a person.
type Kind string

const (
	Conflict   Kind = "conflict"   // two memories disagree
	Doubt      Kind = "doubt"      // the code under a memory has changed
	Quarantine Kind = "quarantine" // a memory, a proposal, a task or a goal is withheld from agents
	Share      Kind = "share"      // the team gets a memory or task only if its person agrees
)

// Choices lists the kinds, in the order that settles a tie in the queue.
func (Kind) Choices() []Kind { return []Kind{Conflict, Doubt, Quarantine, Share} }

// Counts is how much waits, by kind.
type Counts map[Kind]int

// Total adds the kinds up.
func (c Counts) Total() (total int) {
	for _, n := range c {
		total += n
	}
	return total
}

// QueueRequest asks for a page of the queue, and for one of its cases in full.
type QueueRequest struct {
	Kind Kind   // only these; all if empty
	Case string // the key of the case, which may wait no more
	// Without a Case, it is the first of these that still waits, or else the first of the page.
	Next       []string
	From, Size int // the page, unless the case is on another
}

// Queue is all that waits for a person's verdict, the most used first.
type Queue struct {
	Counts      Counts
	Private     int // how many more are hidden from this caller
	Entries     []Entry
	From, Total int    // of the kind that was asked for
	Case        *Case  // nil if it waits no more, or nothing does
	Following   string // the key of the case after it, which after the last is the first
}

// Entry is enough of a Case to recognise it.
type Entry struct {
	Key    string // names it in the queue, where one memory may wait for two reasons
	Kind   Kind
	Uses   int // how often it was an answer on this machine
	Text   string
	Byline string         // the teammates' agents that wrote that
	Memory *memory.Memory // unless it is a task; of a conflict, the newer side

	id      string // of the conflict, memory or task
	shownID string // of the memory or task whose text stands for it
}

// Queue lists what waits.
func (o *Ops) Queue(ctx context.Context, c caller.Caller, request QueueRequest) (queue Queue, err error) {
	if err := choice.Pick("kind", &request.Kind, ""); err != nil {
		return queue, err
	}
	p, err := o.projects.Begin(ctx, c, "review", project.Reads)
	if err != nil {
		return queue, err
	}
	defer p.End(&err)
	p.RefreshMemories(ctx)

	all, err := listWaiting(p, p.Caller)
	if err != nil {
		return queue, err
	}
	queue.Counts = countByKind(all)
	queue.Private, err = countPrivate(p, len(all))
	if err != nil {
		return queue, err
	}
	all = slices.DeleteFunc(all, func(e Entry) bool { return request.Kind != "" && e.Kind != request.Kind })
	queue.Total = len(all)
	if queue.Total == 0 {
		return queue, nil
	}

	size := max(1, request.Size)
	at := request.place(all)
	queue.From = min(request.From, queue.Total-1) / size * size
	if at >= 0 {
		queue.From = at / size * size
		queue.Case, err = loadCase(ctx, p, all[at])
		if err != nil {
			return queue, err
		}
	}
	if following := (at + 1) % queue.Total; following != at {
		queue.Following = all[following].Key
	}
	queue.Entries, err = withText(p, all[queue.From:min(queue.From+size, queue.Total)])
	return queue, err
}

// place finds the case that is asked for. It is -1 if that waits no more.
func (r QueueRequest) place(all []Entry) int {
	indexOf := func(key string) int { return slices.IndexFunc(all, func(e Entry) bool { return e.Key == key }) }
	if r.Case != "" {
		return indexOf(r.Case)
	}
	for _, key := range r.Next { // settling one conflict can end others
		if at := indexOf(key); at >= 0 {
			return at
		}
	}
	return min(r.From, len(all)-1)
}

// Count counts what Queue lists. It takes the marks as the last check left them.
func (o *Ops) Count(ctx context.Context, c caller.Caller) (Counts, error) {
	p, err := o.projects.Open(ctx, c, project.Reads)
	if err != nil {
		return nil, err
	}
	all, err := listWaiting(p, p.Caller)
	return countByKind(all), err
}

func countByKind(all []Entry) Counts {
	counts := Counts{}
	for _, entry := range all {
		counts[entry.Kind]++
	}
	return counts
}

// countPrivate counts what a person would find waiting besides the shown, if they asked for private rows.
func countPrivate(p *project.Project, shown int) (int, error) {
	c := p.Caller
	if c.IncludePrivate || c.IsAgent() {
		return 0, nil
	}
	memories, err := p.Memories.Count(c)
	if err != nil {
		return 0, err
	}
	tasks, err := p.Tasks.Count(c)
	if err != nil || memories.Private+tasks.Private == 0 {
		return 0, err
	}
	c.IncludePrivate = true
	all, err := listWaiting(p, c)
	return max(0, len(all)-shown), err
}

// listWaiting lists the whole queue in order, without text.
func listWaiting(p *project.Project, c caller.Caller) ([]Entry, error) {
	conflicts, err := p.Memories.InConflict(c)
	if err != nil {
		return nil, fmt.Errorf("listing the conflicts: %w", err)
	}
	doubts, err := p.Memories.InDoubt(c)
	if err != nil {
		return nil, fmt.Errorf("listing the memories in doubt: %w", err)
	}
	c.Reviewing = !c.IsAgent()
	quarantined, err := listQuarantined(p, c)
	if err != nil {
		return nil, fmt.Errorf("listing what is in quarantine: %w", err)
	}
	toShare, err := listToShare(p)
	if err != nil {
		return nil, err
	}
	all := slices.Concat(entriesOf(Conflict, conflicts), entriesOf(Doubt, doubts), entriesOf(Quarantine, quarantined), entriesOf(Share, toShare))
	slices.SortStableFunc(all, func(a, b Entry) int { return cmp.Compare(b.Uses, a.Uses) })
	return all, nil
}

func listQuarantined(p *project.Project, c caller.Caller) ([]memory.Waiting, error) {
	waiting, err := p.Memories.Quarantined(c)
	if err != nil {
		return nil, err
	}
	items, err := p.Tasks.Quarantined(c)
	for _, item := range items {
		waiting = append(waiting, memory.Waiting{ID: item.ID, Memory: item.ID})
	}
	return waiting, err
}

func listToShare(p *project.Project) ([]memory.Waiting, error) {
	ids, err := team.Of(p).WaitingIDs()
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	uses, err := p.Memories.Uses(ids)
	var waiting []memory.Waiting
	for _, id := range ids {
		waiting = append(waiting, memory.Waiting{ID: id, Memory: id, Uses: uses[id]})
	}
	return waiting, err
}

// KeyOf names a conflict, memory or task in the queue.
func KeyOf(kind Kind, id string) string {
	if kind == Share {
		return "share-" + id
	}
	return id
}

func entriesOf(kind Kind, waiting []memory.Waiting) []Entry {
	entries := make([]Entry, len(waiting))
	for i, w := range waiting {
		entries[i] = Entry{Key: KeyOf(kind, w.ID), Kind: kind, Uses: w.Uses, id: w.ID, shownID: w.Memory}
	}
	return entries
}

// withText fills some entries in. It drops any that has just gone.
func withText(p *project.Project, entries []Entry) ([]Entry, error) {
	var ids []string
	for _, entry := range entries {
		ids = append(ids, entry.shownID)
	}
	p.AllowReview()
	memories, err := p.Memories.ByID(p.Caller, ids)
	if err != nil {
		return nil, err
	}
	items, err := p.Tasks.ByID(p.Caller, ids)
	if err != nil {
		return nil, err
	}

	var filled []Entry
	for _, entry := range entries {
		if m, found := memories[entry.shownID]; found {
			entry.Text = m.Content
			entry.Byline = m.Byline()
			entry.Memory = &m
		} else if item, found := items[entry.shownID]; found {
			entry.Text = item.Title
			entry.Byline = item.Byline()
		} else {
			continue
		}
		filled = append(filled, entry)
	}
	return filled, nil
}
