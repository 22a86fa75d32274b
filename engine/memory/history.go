package memory

import (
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
	return queryMemories(r, "WHERE "+withheld+" AND superseded_by = ? ORDER BY +num DESC", id)
}

// History tells a memory's story, oldest event first.
func (s *Store) History(c caller.Caller, ref Ref) (History, error) {
	m, err := find(s.db, ref.MemoryID, store.MinPrefix)
	if err != nil {
		return History{}, err
	}
	m, err = withStanding(s.db, c, m)
	if err != nil {
		return History{}, err
	}
	contradiction, err := store.Value[string](s.db, "SELECT id FROM relations WHERE id = ?", relationID(m.ID, m.SupersededBy))
	if err != nil {
		return History{}, err
	}
	replaced, err := s.predecessors(c, m.ID)
	if err != nil {
		return History{}, err
	}
	events, err := store.Events[Fields](s.db, "entity = ?", m.ID)
	if err != nil {
		return History{}, err
	}

	// What was said while it was hidden stays hidden, even if the memory is not any more.
	// An event does not say which way it was hidden, so it takes the right to see both.
	seesAll := c.IncludePrivate && c.Reviewing
	for i, e := range events {
		if !m.Shows(c) || (!e.Shareable && !seesAll) {
			events[i].Fields = Fields{}
		}
	}
	return History{Memory: m.shownTo(c), Events: events, Replaced: replaced, Contradiction: contradiction}, nil
}

// predecessors lists the memories that one replaced, then those that they replaced, and so on.
func (s *Store) predecessors(c caller.Caller, id string) ([]Memory, error) {
	var all []Memory
	seen := map[string]bool{id: true}
	for queue := []string{id}; len(queue) > 0; queue = queue[1:] {
		replaced, err := replacedBy(s.db, queue[0])
		if err != nil {
			return nil, err
		}
		for _, old := range replaced {
			if !seen[old.ID] {
				seen[old.ID] = true
				all = append(all, old.shownTo(c))
				queue = append(queue, old.ID)
			}
		}
	}
	return all, nil
}
