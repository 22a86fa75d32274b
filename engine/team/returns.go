package team

import (
	"fmt"

	"mesh/engine/internal/store"
)

// Forgetting a task or goal cuts the ties that others have to it. When its author brings it back, those come back too.

// restoreTies returns the dependencies on an item that is back in use, to be sent again, and notes the tasks that were under it.
func (m *merger) restoreTies(s *subject) (dependencies []string, err error) {
	if s.table.name != itemsTable {
		return nil, nil
	}
	loose, err := store.All(m.tx, store.Column[string], `SELECT id FROM items WHERE parent_id = ''
		AND EXISTS (SELECT 1 FROM events WHERE entity = items.id AND type = 'updated')`)
	if err != nil {
		return nil, fmt.Errorf("listing the tasks without a goal: %w", err)
	}
	for _, id := range loose {
		past, err := readHistory(m.tx, id)
		if err != nil {
			return nil, err
		}
		placed := past.where(func(e event) bool { return e.Fields.text("parent_id") != "" })
		if placed.fold().text("parent_id") == s.id {
			change := &store.Change{Table: itemsTable, ID: id, Type: "updated", At: store.Now()}
			change.Set("parent_id", s.id)
			m.regrouped = append(m.regrouped, change)
		}
	}
	dependencies, err = store.All(m.tx, store.Column[string], "SELECT id FROM dependencies WHERE needs = ? AND NOT dropped", s.id)
	if err != nil {
		return nil, fmt.Errorf("listing what waits for it: %w", err)
	}
	return dependencies, nil
}

// regroup puts the tasks that restoreTies noted back under their goals, and stages that.
func (m *merger) regroup() error {
	changes := m.regrouped
	if len(changes) == 0 {
		return nil
	}
	m.regrouped = nil
	for _, change := range changes {
		row, err := m.tables[itemsTable].state(m.tx, change.ID)
		if err != nil {
			return err
		}
		change.Shareable = !row.hidden
		if err := m.tx.Update(change); err != nil {
			return fmt.Errorf("putting %s back under its goal: %w", change.ID, err)
		}
	}
	return m.stageChanges()
}
