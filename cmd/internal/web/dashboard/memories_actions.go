package dashboard

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"mesh/engine/memory"
)

// postedDraft reads the dialog in which a memory is added or edited.
func postedDraft(r *request) (memory.Draft, error) {
	days, err := strconv.ParseFloat(cmp.Or(r.Value("ttl"), "0"), 64)
	if err != nil {
		return memory.Draft{}, fmt.Errorf("%.40q is not a number of days: give one, or leave it empty", r.Value("ttl"))
	}
	return memory.Draft{
		Content:   r.Value("content"),
		Type:      memory.Type(r.Value("type")),
		Tags:      r.list("tags", ","),
		Files:     r.list("files", "\n"),
		TTLDays:   days,
		Pinned:    r.Value("pinned") != "",
		LocalOnly: r.Value("local") != "",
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

func editMemory(r *request) (string, error) {
	draft, err := postedDraft(r)
	if err != nil {
		return "", err
	}
	if len(r.PostForm) <= 1 { // to the engine, an id alone would confirm the memory
		return "Nothing was changed", nil
	}
	edit := memory.Edit{
		MemoryID:  r.Value("id"),
		Content:   ifSent(r, "content", draft.Content),
		Type:      draft.Type,
		Tags:      draft.Tags,
		Files:     draft.Files,
		TTLDays:   ifSent(r, "ttl", draft.TTLDays),
		Pinned:    ifSent(r, "pinned", draft.Pinned),
		LocalOnly: ifSent(r, "local", draft.LocalOnly),
	}
	return updateMemory(r, edit, "Saved")
}

func updateMemory(r *request, edit memory.Edit, notice string) (string, error) {
	out, err := r.engine.Memories.Update(r.ctx, r.caller, edit)
	if err != nil {
		return "", err
	}
	if out.Conflict != nil {
		notice += ", but it conflicts with another memory"
		r.next = r.Link("memories", "id", out.Memory.ID)
	}
	return withNotes(notice, out.Warnings), nil
}

func pinMemory(r *request) (string, error) {
	edit := memory.Edit{MemoryID: r.Value("id"), Pinned: new(r.Value("pin") == "true")}
	if *edit.Pinned {
		return updateMemory(r, edit, "Pinned: it leads every brief")
	}
	return updateMemory(r, edit, "Unpinned")
}

func confirmMemory(r *request) (string, error) {
	return updateMemory(r, memory.Edit{MemoryID: r.Value("id")}, "Confirmed: it still holds")
}

func forgetMemory(r *request) (string, error) {
	out, err := r.engine.Memories.Forget(r.ctx, r.caller, memory.Ref{MemoryID: r.Value("id")})
	if err != nil {
		return "", err
	}
	if r.Value("leave") != "" {
		r.next = r.Link("memories")
	}
	if out.Status != "deleted" {
		return "It was forgotten already", nil
	}
	return withNotes("Forgotten", out.Warnings), nil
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
	return withNotes("Replaced", out.Warnings), nil
}
