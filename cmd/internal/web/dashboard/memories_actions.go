package dashboard

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"mesh/engine/memory"
)

// memoryForm reads the dialog in which a memory is added or edited.
type memoryForm struct{ *request }

// text undoes the CRLF that browsers put in a text area.
func (f memoryForm) text(name string) string { return strings.ReplaceAll(f.Value(name), "\r\n", "\n") }

// changed compares a field with what the dialog opened with, so that an edit leaves alone what others did meanwhile.
func (f memoryForm) changed(name string) bool { return f.text(name) != f.text("was_"+name) }

// list is never nil, since an empty list clears a field.
func (f memoryForm) list(name, separator string) []string {
	items := []string{}
	for item := range strings.SplitSeq(f.text(name), separator) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func (f memoryForm) draft() (memory.Draft, error) {
	days, err := strconv.ParseFloat(cmp.Or(f.Value("ttl"), "0"), 64)
	if err != nil {
		err = fmt.Errorf("%.40q is not a number of days: give one, or leave it empty", f.Value("ttl"))
	}
	return memory.Draft{Content: f.text("content"), Type: memory.Type(f.Value("type")), Tags: f.list("tags", ","), Files: f.list("files", "\n"),
		TTLDays: days, Pinned: f.Value("pinned") != "", LocalOnly: f.Value("local") != ""}, err
}

func withWarnings(notice string, warnings []string) string {
	return strings.Join(append([]string{notice}, warnings...), "; ")
}

func addMemory(r *request) (string, error) {
	draft, err := memoryForm{r}.draft()
	if err != nil {
		return "", err
	}
	notice, out, err := remember(r, draft)
	var similar []string
	for _, other := range out.Similar {
		similar = append(similar, other.ID)
	}
	switch {
	case out.LocalOnly:
		r.next = r.Memories("id", out.MemoryID, "private", 1)
	case out.Conflict != nil || out.Deduplicated || out.Quarantined || len(similar) > 0:
		r.next = r.Memories("id", out.MemoryID, "similar", strings.Join(similar, " "))
	default:
		r.next = r.Memories() // where it comes first
	}
	return notice, err
}

// remember stores a person's text, and says how that went.
func remember(r *request, draft memory.Draft) (string, memory.Learned, error) {
	draft.Type = cmp.Or(draft.Type, memory.InferType(draft.Content))
	out, err := r.engine.Learn(r.ctx, r.caller, draft)
	notice := "Remembered"
	switch {
	case out.Conflict != nil:
		notice = "Remembered, but it conflicts with another memory"
	case out.Deduplicated:
		notice = "Already known, and now reinforced"
	case out.LocalOnly:
		notice = "Remembered, and hidden from agents"
	}
	return withWarnings(notice, out.Warnings), out.Learned, err
}

func editMemory(r *request) (string, error) {
	form := memoryForm{r}
	draft, err := form.draft()
	if err != nil {
		return "", err
	}
	edit, changed := memory.Edit{MemoryID: r.Value("id")}, false
	for name, take := range map[string]func(){
		"content": func() { edit.Content = &draft.Content },
		"type":    func() { edit.Type = draft.Type },
		"tags":    func() { edit.Tags = draft.Tags },
		"files":   func() { edit.Files = draft.Files },
		"ttl":     func() { edit.TTLDays = &draft.TTLDays },
		"pinned":  func() { edit.Pinned = &draft.Pinned },
		"local":   func() { edit.LocalOnly = &draft.LocalOnly },
	} {
		if form.changed(name) {
			take()
			changed = true
		}
	}
	if !changed {
		return "Nothing was changed", nil
	}
	return updateMemory(r, edit, "Saved")
}

func updateMemory(r *request, edit memory.Edit, notice string) (string, error) {
	out, err := r.engine.Update(r.ctx, r.caller, edit)
	if out.Conflict != nil {
		notice, r.next = notice+", but it conflicts with another memory", r.Memories("id", out.Memory.ID)
	}
	return withWarnings(notice, out.Warnings), err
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
	out, err := r.engine.Forget(r.ctx, r.caller, memory.Ref{MemoryID: r.Value("id")})
	if r.Value("leave") != "" {
		r.next = r.Memories()
	}
	if out.Status != "deleted" {
		return "It was forgotten already", err
	}
	return withWarnings("Forgotten", out.Warnings), err
}

// replaceMemory lets a memory supersede a similar one, by stating it again.
func replaceMemory(r *request) (string, error) {
	h, err := r.engine.History(r.ctx, r.caller, memory.Ref{MemoryID: r.Value("id")})
	if err != nil {
		return "", err
	}
	if m := h.Memory; !m.Shareable() || m.SupersededBy != "" {
		return "", fmt.Errorf("memory %.8s is private, in quarantine or replaced, so it cannot replace another", m.ID)
	}
	out, err := r.engine.Learn(r.ctx, r.caller, memory.Draft{Content: h.Memory.Content, Type: h.Memory.Type, Supersedes: r.Value("other")})
	return withWarnings("Replaced", out.Warnings), err
}
