package memory

import (
	"strconv"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/field"
	"mesh/engine/internal/store"
	"mesh/engine/truth"
)

// Editable is what a person may edit of a memory, under the names that an Edit has.
func (m Memory) Editable() field.Values {
	ttl := ""
	if m.TTLDays > 0 {
		ttl = strconv.FormatFloat(m.TTLDays, 'f', -1, 64)
	}
	return field.Values{
		"content":     m.Content,
		"memory_type": string(m.Type),
		"tags":        strings.Join(m.Tags, ", "),
		"files":       strings.Join(m.Files, "\n"),
		"ttl_days":    ttl,
		"pinned":      field.Flag(m.Pinned),
		"local_only":  field.Flag(m.LocalOnly),
	}
}

// reliesOn names the fields that the edit overwrites, and the text if it vouches for that or publishes it.
func (e *Edit) reliesOn() []string {
	var names []string
	add := func(name string, isUsed bool) {
		if isUsed {
			names = append(names, name)
		}
	}
	add("content", !e.onlyLabels() || valueOr(e.Pinned, false) || !valueOr(e.LocalOnly, true))
	add("memory_type", e.Type != "")
	add("tags", e.Tags != nil)
	add("files", e.Files != nil)
	add("ttl_days", e.TTLDays != nil)
	return names
}

// checkShown refuses an edit that relies on a field which has changed since the editor saw it.
func (e *Edit) checkShown(r store.Reader, c caller.Caller, m Memory) error {
	if e.Shown == nil {
		return nil
	}
	marks, err := truth.Marks(r, c.Worktree, []string{m.ID})
	if err != nil {
		return err
	}
	m.setMark(marks[m.ID]) // it was shown with its files where they are now
	return e.Shown.CheckUnchanged(m.Editable(), e.reliesOn()...)
}
