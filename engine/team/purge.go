package team

import (
	"context"
	"fmt"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Purge erases a memory or task here, whoever wrote it. The next sync erases it from the log, and so from every replica.
func (t *Team) Purge(ctx context.Context, c caller.Caller, prefix string) error {
	const shortestPrefix = 8 // as for forget
	_, err := t.asSyncer(ctx, func(s *syncer) error {
		entity, err := store.Resolve(t.db, "(SELECT entity AS id FROM team_entities)", prefix, shortestPrefix)
		if err != nil {
			return err
		}
		return s.merge(func(m *merger) error { return m.purge(c, entity, prefix) })
	})
	return err
}

func (m *merger) purge(c caller.Caller, entity, prefix string) error {
	past, err := readHistory(m.tx, entity)
	if err != nil {
		return err
	}
	s, found, err := m.load(past)
	if err != nil {
		return err
	}
	if !found || !s.table.authored {
		return fmt.Errorf("the team's log has nothing with the id %.40q; what was never shared needs only `mesh forget`", prefix)
	}
	// Deleting the row empties the outbox of it, so the purge is sent afterwards.
	if err := m.remove(s, past[len(past)-1]); err != nil {
		return err
	}
	return m.withdraw(s, typePurged, c.Author())
}
