package engine

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
)

// sources are the project's memories, and the user's own preferences.
func (e *Engine) sources(p *Project) ([]memory.Source, error) {
	sources := []memory.Source{{Store: p.Memories}}
	personal, err := e.personal(p)
	if personal != nil {
		sources = append(sources, memory.Source{Store: personal, Namespace: config.Shared, Personal: true})
	}
	return sources, err
}

// Recalled is Recall's reply.
type Recalled struct {
	memory.Recalled
	Scope
}

// Recall searches by meaning and keyword.
func (e *Engine) Recall(ctx context.Context, c caller.Caller, query memory.Query) (Recalled, error) {
	if text, err := guard.Query(query.Query); err == nil { // not even the project need be open for that
		query.Meaning = e.Embedder.Begin(ctx, text)
	}
	return audited(ctx, e.Knowledge, c, "recall", Reads, func(p *Project) (Recalled, error) {
		linked, err := e.linked(ctx, p)
		if err != nil {
			return Recalled{}, err
		}
		recalled, err := e.recall(ctx, p, query, linked)
		if err == nil && !p.Caller.ReadOnly && !c.Browsing {
			p.Memories.NoteAnswer(p.Caller, query, recalled)
		}
		return Recalled{recalled, p.quoting()}, err
	})
}

func (e *Engine) recall(ctx context.Context, p *Project, query memory.Query, linked []*Project) (memory.Recalled, error) {
	sources, err := e.sources(p)
	if err != nil {
		return memory.Recalled{}, err
	}
	for _, other := range linked {
		if other.Namespace != p.Namespace && e.HasStore(other.Namespace) {
			sources = append(sources, memory.Source{Store: other.Memories, Namespace: other.Namespace})
		}
	}
	query.Branch = p.branch(ctx)
	recalled, err := memory.Recall(ctx, p.Caller, query, sources...)
	for _, hit := range recalled.Results {
		p.touched(hit.ID)
	}
	return recalled, err
}

// Selected is Context's reply.
type Selected struct {
	Context string `json:"context"`
	Scope
}

// Context writes memories out for a prompt.
func (e *Engine) Context(ctx context.Context, c caller.Caller, selection memory.Selection) (Selected, error) {
	return audited(ctx, e.Knowledge, c, "context", Reads, func(p *Project) (Selected, error) {
		sources, err := e.sources(p)
		if err != nil {
			return Selected{}, err
		}
		selection.Branch = p.branch(ctx)
		text, err := memory.Select(ctx, p.Caller, selection, sources...)
		return Selected{text, p.quoting()}, err
	})
}

// Inspected is Inspect's reply.
type Inspected struct {
	memory.Listed
	Items []task.Item `json:"items,omitempty"` // in quarantine, when that is what was asked for
	Scope
}

// Inspect lists memories. Only a person is shown the text of those in quarantine.
func (e *Engine) Inspect(ctx context.Context, c caller.Caller, listing memory.Listing) (Inspected, error) {
	return audited(ctx, e.Knowledge, c, "inspect", Reads, func(p *Project) (out Inspected, err error) {
		out.Scope = p.quoting()
		if listing.QuarantinedOnly {
			p.Caller.Reviewing = !c.IsAgent()
			if out.Items, err = p.Tasks.Quarantined(p.Caller); err != nil {
				return out, err
			}
		}
		out.Listed, err = p.Memories.Inspect(p.Caller, listing)
		return out, err
	})
}

// Recounted is History's reply.
type Recounted struct {
	memory.History
	Scope
}

// History tells what happened to a memory.
func (e *Engine) History(ctx context.Context, c caller.Caller, ref memory.Ref) (Recounted, error) {
	return audited(ctx, e.Project, c, "history", Reads, func(p *Project) (Recounted, error) {
		p.Caller.Reviewing = !c.IsAgent()
		history, err := p.Memories.History(p.Caller, ref)
		if err != nil {
			return Recounted{}, err
		}
		// Its author did not make it private, and must be able to see what was withdrawn.
		setAside, err := e.team(p).IsSetAside(history.Memory.ID)
		if err == nil && setAside && !c.IsAgent() {
			p.Caller.IncludePrivate = true
			history, err = p.Memories.History(p.Caller, ref)
		}
		p.touched(history.Memory.ID)
		return Recounted{history, p.quoting()}, err
	})
}

// Disputed is Contradictions' reply.
type Disputed struct {
	memory.ContradictionList
	Scope
}

// Contradictions lists conflicts.
func (e *Engine) Contradictions(ctx context.Context, c caller.Caller, listing memory.ContradictionListing) (Disputed, error) {
	return audited(ctx, e.Project, c, "contradictions", Reads, func(p *Project) (Disputed, error) {
		listed, err := p.Memories.Contradictions(p.Caller, listing)
		return Disputed{listed, p.quoting()}, err
	})
}

// Surveyed is Patterns' reply.
type Surveyed struct {
	memory.Patterns
	Scope
}

// Patterns tells what the memory is about, lacks, and does not use.
func (e *Engine) Patterns(ctx context.Context, c caller.Caller, _ struct{}) (Surveyed, error) {
	return audited(ctx, e.Knowledge, c, "patterns", Reads, func(p *Project) (Surveyed, error) {
		p.store.flushNow()
		patterns, err := p.Memories.Patterns(ctx, p.Caller)
		return Surveyed{patterns, p.quoting()}, err
	})
}

// Digested is Digest's reply.
type Digested struct {
	Since          store.Time      `json:"since"`
	Memories       []memory.Memory `json:"memories"`
	CompletedItems []task.Item     `json:"completed_items"`
	OpenConflicts  int             `json:"pending_contradictions"`
	Quarantined    int             `json:"quarantined"`
	Scope
}

const maxDigestHours = 24 * 366 * 100

// Digest tells a person what their agents learned and finished in the last hours.
func (e *Engine) Digest(ctx context.Context, c caller.Caller, hours float64) (Digested, error) {
	if !(hours > 0 && hours <= maxDigestHours) {
		return Digested{}, fmt.Errorf("hours is %v: give a number above 0, up to %d", hours, maxDigestHours)
	}
	return audited(ctx, e.Ledger, c, "digest", Reads, func(p *Project) (Digested, error) {
		out := Digested{Since: store.Now().Add(-time.Duration(hours * float64(time.Hour))), Scope: p.quoting()}
		var counts memory.Counts
		var tasks task.Counts
		var errs [5]error
		out.Memories, errs[0] = p.Memories.Since(p.Caller, out.Since, "")
		out.CompletedItems, errs[1] = p.Tasks.Finished(p.Caller, out.Since)
		out.OpenConflicts, errs[2] = p.Memories.OpenConflicts(p.Caller)
		counts, errs[3] = p.Memories.Count(p.Caller)
		tasks, errs[4] = p.Tasks.Count(p.Caller)
		out.Quarantined = counts.Quarantined + tasks.Quarantined
		return out, cmp.Or(errs[:]...)
	})
}
