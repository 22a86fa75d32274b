package team

import (
	"context"
	"errors"
	"fmt"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Bring runs an import or a move. What those write keeps its authors' names, so if an agent asked for it,
// it is judged as that agent's here and now. Else the agent could pass its own words off as a person's.
func (t *Team) Bring(ctx context.Context, c caller.Caller, write func() error) error {
	status, err := readStatus(t.db)
	if err != nil {
		return err
	}
	if !c.IsAgent() || !status.Joined {
		return write()
	}
	return Exclusively(ctx, t.dir, func() error {
		before, err := store.Value[int64](t.db, "SELECT ifnull(max(clock), 0) FROM events")
		if err != nil {
			return fmt.Errorf("reading the clock: %w", err)
		}
		writeErr := write() // a part of it may have been stored
		judgeErr := t.db.Write(func(tx *store.Tx) error { return judgeAsAgents(tx, status, c.Agent, before) })
		return errors.Join(writeErr, judgeErr)
	})
}

// judgeAsAgents stores the approvals that the events since a clock would call for, had an agent made them.
func judgeAsAgents(tx *store.Tx, team Status, agent string, since int64) error {
	entities, err := store.All(tx, store.Column[string],
		"SELECT DISTINCT entity FROM events INDEXED BY events_by_clock WHERE clock > ? AND entity_table IN ('memories', 'items')", since)
	if err != nil {
		return fmt.Errorf("listing what was brought in: %w", err)
	}
	for _, entity := range entities {
		past, err := readHistory(tx, entity)
		if err != nil {
			return err
		}
		for i := range past {
			past[i].Author = agent
		}
		was, err := readApproval(tx, entity) // it may have been here before
		if err != nil {
			return err
		}
		state := was.after(past, since, team)
		if state == needsNone {
			continue
		}
		j := judgement{entity: entity, state: state, clock: past[len(past)-1].Clock}
		if err := j.save(tx); err != nil {
			return err
		}
	}
	return nil
}
