package dashboard

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"mesh/engine/field"
	"mesh/engine/memory"
)

// postedDraft reads the dialog in which a memory is added or edited.
func postedDraft(r *request) (memory.Draft, error) {
	days, err := strconv.ParseFloat(cmp.Or(r.Value("ttl_days"), "0"), 64)
	if err != nil {
		return memory.Draft{}, field.Errorf("ttl_days", " is %.40q: give a number of days, or leave it empty", r.Value("ttl_days"))
	}
	return memory.Draft{
		Content:   r.Value("content"),
		Type:      memory.Type(r.Value("memory_type")),
		Tags:      r.list("tags", ","),
		Files:     r.list("files", "\n"),
		TTLDays:   days,
		Pinned:    r.Value("pinned") != "",
		LocalOnly: r.Value("local_only") != "",
	}, nil
}

func addMemory(r *request) (string, error) {
	draft, err := postedDraft(r)
	if err != nil {
		return "", err
	}
	notice, out, err := remember(r, draft)
	if err != nil {
		return "", err
	}

	// Go to the new memory if there is something to see about it, and otherwise to the list.
	var similar []string
	for _, other := range out.Similar {
		similar = append(similar, other.ID)
	}
	switch {
	case out.LocalOnly:
		r.next = r.Link("memories", "id", out.MemoryID, "private", 1)
	case out.Conflict != nil || out.Deduplicated || out.Quarantined || len(similar) > 0:
		r.next = r.Link("memories", "id", out.MemoryID, "similar", strings.Join(similar, " "))
	default:
		r.next = r.Link("memories")
	}
	return notice, nil
}

// remember stores a person's text, and says how that went.
func remember(r *request, draft memory.Draft) (string, memory.Learned, error) {
	draft.Type = cmp.Or(draft.Type, memory.InferType(draft.Content))
	out, err := r.engine.Memories.Learn(r.ctx, r.caller, draft)
	if err != nil {
		return "", memory.Learned{}, err
	}
	if !out.Deduplicated {
		r.canUndo("Added a memory", retireAdded(memory.Chosen{ID: out.MemoryID, Wording: out.Wording}), out.MemoryID)
	}
	notice := "Remembered"
	switch {
	case out.Conflict != nil:
		notice = "Remembered, but it conflicts with another memory"
	case out.Deduplicated:
		notice = "Already known, and now reinforced"
	case out.LocalOnly:
		notice = "Remembered, and hidden from agents"
	}
	return withNotes(notice, out.Warnings), out.Learned, nil
}

// retireAdded undoes an addition without erasing what the person typed.
func retireAdded(added memory.Chosen) func(*request) error {
	return func(r *request) error {
		_, err := r.engine.Memories.Apply(r.ctx, r.caller, memory.Batch{Action: memory.Retire, Chosen: []memory.Chosen{added}})
		return err
	}
}

func editMemory(r *request) (string, error) {
	draft, err := postedDraft(r)
	if err != nil {
		return "", err
	}
	if r.changesNothing() { // to the engine, an id alone would confirm the memory
		return "Nothing was changed", nil
	}
	out, err := r.engine.Memories.Update(r.ctx, r.caller, memory.Edit{
		MemoryID:  r.Value("id"),
		Content:   ifSent(r, "content", draft.Content),
		Type:      draft.Type,
		Tags:      draft.Tags,
		Files:     draft.Files,
		TTLDays:   ifSent(r, "ttl_days", draft.TTLDays),
		Pinned:    ifSent(r, "pinned", draft.Pinned),
		LocalOnly: ifSent(r, "local_only", draft.LocalOnly),
		Shown:     r.shown(),
	})
	if err != nil {
		return "", err
	}
	r.canUndo("Edited a memory", undoMemories(out.Reversal), out.Memory.ID)

	notice := "Saved"
	if out.Conflict != nil {
		notice += ", but it conflicts with another memory"
		r.next = r.Link("memories", "id", out.Memory.ID)
	}
	return withNotes(notice, out.Warnings), nil
}

// replaceMemory lets a memory supersede a similar one, by stating it again.
func replaceMemory(r *request) (string, error) {
	h, err := r.engine.Memories.History(r.ctx, r.caller, memory.Ref{MemoryID: r.Value("id")})
	if err != nil {
		return "", err
	}
	if m := h.Memory; !m.Shareable() || m.SupersededBy != "" {
		return "", fmt.Errorf("memory %.8s is private, in quarantine or replaced, so it cannot replace another", m.ID)
	}
	out, err := r.engine.Memories.Learn(r.ctx, r.caller, memory.Draft{
		Content:    h.Memory.Content,
		Type:       h.Memory.Type,
		Supersedes: r.Value("other"),
	})
	if err != nil {
		return "", err
	}
	replaced, err := r.engine.Memories.History(r.ctx, r.caller, memory.Ref{MemoryID: r.Value("other")})
	if err != nil {
		return "", err
	}
	r.canUndo("Replaced a memory", resolve(memory.Resolution{ContradictionID: replaced.Contradiction, Keep: memory.KeepBoth, Was: &out.Kept}))
	return withNotes("Replaced", out.Warnings), nil
}
