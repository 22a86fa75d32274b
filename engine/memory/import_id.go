package memory

import (
	"fmt"
	"slices"

	"mesh/engine/claim"
	"mesh/engine/internal/store"
)

// The id that an import derives from a text ignores case and end punctuation, and must stay so, or a second
// import would bring back what was forgotten. Of two texts that share it and mean different things,
// the later gets an id from its exact text.

// AvoidIDCollision gives the record an id of its own, if the one made from its text belongs to a different text.
func (a *Checked) AvoidIDCollision(owner ...string) {
	content := a.Content()
	collides := slices.ContainsFunc(owner, func(text string) bool { return normalised(text) == normalised(content) })
	repeats := slices.ContainsFunc(owner, func(text string) bool { return claim.SameText(text, content) })
	if collides && !repeats && a.id == idOf(a.latest().content()) {
		a.id = store.ImportedID("exact text:" + claim.Tidy(content))
	}
}

// avoidStoredIDs applies AvoidIDCollision against every wording of the stored memories that have the arrivals' ids.
func avoidStoredIDs(r store.Reader, arrivals []*Checked) error {
	for some := range slices.Chunk(arrivals, importBatch) {
		var ids []string
		for _, arrival := range some {
			ids = append(ids, arrival.id)
		}
		events, err := store.Events[Fields](r, "entity IN (SELECT value FROM json_each(?))", store.List(ids))
		if err != nil {
			return fmt.Errorf("reading the memories that were imported before: %w", err)
		}
		wordings := map[string][]string{}
		for _, event := range events {
			wordings[event.Entity] = append(wordings[event.Entity], event.Fields.Content)
		}
		for _, arrival := range some {
			arrival.AvoidIDCollision(wordings[arrival.id]...)
		}
	}
	return nil
}
