package memory

import (
	"slices"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Fields is what an event in a memory's history set.
type Fields struct {
	Content      string   `json:"content,omitempty"`
	Type         Type     `json:"type,omitempty"`
	Tags         *string  `json:"tags,omitempty"`
	Files        *string  `json:"files,omitempty"`
	Confidence   *float64 `json:"confidence,omitempty"`
	TTLDays      *float64 `json:"ttl_days,omitempty"`
	Pinned       *bool    `json:"pinned,omitempty"`
	Private      *bool    `json:"private,omitempty"`
	SupersededBy string   `json:"superseded_by,omitempty"`
}

// History is a memory, what happened to it, and the memories that it replaced.
type History struct {
	Memory   Memory                `json:"memory"`
	Events   []store.Event[Fields] `json:"events"`
	Replaced []Memory              `json:"replaced,omitempty"` // latest first
	// Contradiction is the id that undoes this memory's being superseded.
	Contradiction string `json:"contradiction_id,omitempty"`
}

func replacedBy(r store.Reader, id string) ([]Memory, error) {
	return store.All(r, scanMemory, selectMemory+"WHERE "+withheld+" AND superseded_by = ? ORDER BY +num DESC", id)
}

// History tells a memory's story, oldest event first.
func (s *Store) History(c caller.Caller, ref Ref) (h History, err error) {
	m, err := find(s.db, ref.MemoryID, store.MinPrefix)
	if err != nil {
		return h, err
	}
	h.Memory = m.shownTo(c)
	if h.Contradiction, err = store.Value[string](s.db, "SELECT id FROM relations WHERE id = ?", relationID(m.ID, m.SupersededBy)); err != nil {
		return h, err
	}
	h.Events, err = store.Events[Fields](s.db, "entity = ?", m.ID)
	for i, e := range h.Events {
		// What was said while it was hidden stays hidden, even if the memory is not any more.
		// An event does not say which way it was hidden, so it takes the right to see both.
		if !m.Shows(c) || !e.Shareable && (!c.IncludePrivate || !c.Reviewing) {
			h.Events[i].Fields = Fields{}
		}
	}
	for heirs := []string{m.ID}; len(heirs) > 0 && err == nil; heirs = heirs[1:] {
		var replaced []Memory
		replaced, err = replacedBy(s.db, heirs[0])
		for _, old := range replaced {
			if old.ID != m.ID && !slices.ContainsFunc(h.Replaced, func(known Memory) bool { return known.ID == old.ID }) {
				h.Replaced, heirs = append(h.Replaced, old.shownTo(c)), append(heirs, old.ID)
			}
		}
	}
	return h, err
}
