package team

import (
	"encoding/json"
	"slices"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// after is the field in which a shared edit of a memory's text names the edits that its writer had seen.
const after = "after"

// heads lists the edits that no other was made after. More than one means that they were made at once.
// whole is false while an edit that another names has not arrived.
func heads(history []event) (edits []event, whole bool) {
	seen := map[string]bool{}
	for _, e := range history {
		for id := range strings.FieldsSeq(e.Fields.text(after)) {
			seen[id] = true
		}
	}
	for _, e := range history {
		if _, shared := e.Fields[after]; shared && !seen[e.ID] {
			edits = append(edits, e)
		}
		delete(seen, e.ID)
	}
	return edits, len(seen) == 0
}

// noteAncestry writes into an edit, and so into the history that shares its fields, what it was made after.
func (m *merger) noteAncestry(e event, history []event) error {
	earlier, _ := heads(history)
	var ids []string
	for _, head := range earlier {
		ids = append(ids, head.ID)
	}
	e.Fields.set(after, strings.Join(ids, " "))
	body, err := json.Marshal(e.Fields)
	if err != nil {
		return err
	}
	return m.tx.Exec("UPDATE events SET body = ? WHERE entity = ? AND id = ?", store.Derived(body), e.Entity, e.ID)
}

// keepRivals turns each edit that lost to a concurrent one into a memory that conflicts with the
// winner, so that no one's text is lost. Its id comes from the edit's, so replicas make the same one.
func (m *merger) keepRivals(entity string) error {
	history, err := eventsOf(m.tx, entity)
	edits, whole := heads(history)
	if err != nil || !whole || len(edits) < 2 {
		return err
	}
	winner := slices.MaxFunc(edits, inOrder)
	for _, e := range edits {
		id := store.IDOf(e.ID)
		known, err := store.HasHistory(m.tx, id)
		if content := e.Fields.text("content"); err == nil && !known && content != winner.Fields.text("content") {
			by := caller.Caller{Agent: e.Author}
			err = m.memories.KeepRival(m.tx, by, entity, id, guard.Bounded(content, guard.MaxText), store.Time(e.At))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
