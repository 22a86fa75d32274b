package memory

import (
	"mesh/engine/caller"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/standing"
)

// Conflict is the closest memory that a new text contradicts.
type Conflict struct {
	ContradictionID  string `json:"contradiction_id"`
	ExistingMemoryID string `json:"existing_memory_id"`
	ExistingContent  string `json:"existing_content"`
	ExistingDate     string `json:"existing_date"`
	ExistingAuthor   string `json:"existing_source_agent"`
}

// Similar is a memory that may be on the same subject as a new one. The writer can tell
// a correction from a neighbour, which no rule can.
type Similar struct {
	ID          string `json:"id"`
	Content     string `json:"content"`
	Date        string `json:"date"`
	SourceAgent string `json:"source_agent"`
	Similarity  Share  `json:"similarity"`

	Standing standing.Standing `json:"standing,omitempty"`
}

// supersedeHint goes with a list of similar memories.
const supersedeHint = "If this replaces one of the similar memories, learn it again with that id as supersedes. Otherwise do nothing."

const (
	maxSimilar = 3
	// maxSimilarToChange is for a text that announces a change. What it replaces is often in other words, and so not the closest.
	maxSimilarToChange = 5
)

// firstConflict returns the closest of m's open conflicts, if it has any.
func (n *neighbourhood) firstConflict(tx *store.Tx, c caller.Caller, m Memory) (*Conflict, error) {
	for _, other := range n.near {
		if !other.conflicts || other.landing == standing.Abandoned {
			continue
		}
		id, err := openConflict(tx, c, other.Memory, m)
		if err != nil {
			return nil, err
		}
		if id != "" {
			return &Conflict{
				ContradictionID:  id,
				ExistingMemoryID: other.ID,
				ExistingContent:  other.Content,
				ExistingDate:     other.StatedOn(),
				ExistingAuthor:   other.writer(),
			}, nil
		}
	}
	return nil, nil
}

// report tells the writer of m what it conflicts with, and which other memories it may replace.
func (n *neighbourhood) report(tx *store.Tx, c caller.Caller, m Memory, out *Learned) (err error) {
	out.Conflict, err = n.firstConflict(tx, c, m)
	if err != nil {
		return err
	}

	// A change replaces something, so the search is wider until that is found.
	least := n.leastSimilar
	most := maxSimilar
	if n.statement.AnnouncesChange() && out.Conflict == nil && out.Superseded == "" {
		least = n.leastReplaced
		most = maxSimilarToChange
	}
	for _, other := range n.near {
		isReported := out.Conflict != nil && out.Conflict.ExistingMemoryID == other.ID
		isSimilar := other.conflicts || other.score >= least
		if isReported || !isSimilar || len(out.Similar) == most {
			continue
		}
		now, holds, err := currentByID(tx, caller.Caller{Worktree: c.Worktree}, other.ID)
		if err != nil {
			return err
		}
		now, err = withStanding(tx, c, now)
		if err != nil {
			return err
		}
		if holds {
			out.Similar = append(out.Similar, Similar{
				ID:          now.ID,
				Content:     excerpt(now.Content),
				Date:        now.StatedOn(),
				SourceAgent: now.writer(),
				Similarity:  Share(min(other.closeness, 1)),
				Standing:    now.Standing,
			})
			out.Hint = supersedeHint
		}
	}
	return nil
}

// excerpt shortens text that is shown only so that it can be recognised.
func excerpt(text string) string {
	const length = 300
	return guard.Abridged(text, length)
}
