package memory

import (
	"mesh/engine/caller"
	"mesh/engine/claim"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// Conflict is the closest memory that a new text contradicts.
type Conflict struct {
	ContradictionID  string `json:"contradiction_id"`
	ExistingMemoryID string `json:"existing_memory_id"`
	ExistingContent  string `json:"existing_content"`
}

// Similar is a close memory. The caller can judge better than any rule whether the new one replaces it.
type Similar struct {
	ID         string `json:"id"`
	Content    string `json:"content"`
	Similarity Share  `json:"similarity"`
}

const (
	maxSimilar = 3
	// similarEnough is where the model's neighbours begin to be about the same thing.
	similarEnough = 0.6
)

// report picks the conflict and the close memories that the writer of m should hear of.
func (n *neighbourhood) report(tx *store.Tx, c caller.Caller, m Memory) (first *Conflict, similar []Similar, err error) {
	for _, other := range n.near {
		if other.relation == claim.Conflict && first == nil {
			id, err := openConflict(tx, c, other.Memory, m)
			if err != nil {
				return nil, nil, err
			}
			if id != "" {
				first = &Conflict{ContradictionID: id, ExistingMemoryID: other.ID, ExistingContent: other.Content}
				continue
			}
		}

		isSimilar := other.relation != claim.Distinct || other.closeness >= similarEnough
		if !isSimilar || len(similar) == maxSimilar {
			continue
		}
		_, holds, err := currentByID(tx, caller.Caller{}, other.ID)
		if err != nil {
			return nil, nil, err
		}
		if holds {
			similar = append(similar, Similar{ID: other.ID, Content: excerpt(other.Content), Similarity: Share(min(other.closeness, 1))})
		}
	}
	return first, similar, nil
}

// excerpt shortens text that is shown only so that it can be recognised.
func excerpt(text string) string {
	const length = 300
	return guard.Abridged(text, length)
}
