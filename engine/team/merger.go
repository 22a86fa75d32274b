package team

import (
	"fmt"

	"mesh/engine/internal/store"
)

// A merger does one transaction's share of a sync.
type merger struct {
	*syncer
	tx     *store.Tx
	staged int64 // the clock up to which events have been looked at for sharing

	// indexing finishes the memories that changed. The keyword index is faster when its writes come together.
	indexing []func() error
	// regrouped puts tasks back under the goals that have returned, once those are staged.
	regrouped []*store.Change
}

// merge stages what changed here, and then runs work in the same transaction.
// Staging first keeps what was done here apart from what work takes in.
func (s *syncer) merge(work func(*merger) error) error {
	return s.db.Write(func(tx *store.Tx) error {
		staged, err := store.Value[int64](tx, "SELECT staged FROM team")
		if err != nil {
			return fmt.Errorf("reading how far changes were staged: %w", err)
		}
		m := &merger{syncer: s, tx: tx, staged: staged}
		if err := m.stageApproved(); err != nil {
			return err
		}
		if err := work(m); err != nil {
			return err
		}
		for _, finish := range m.indexing {
			if err := finish(); err != nil {
				return fmt.Errorf("indexing what arrived: %w", err)
			}
		}
		return m.markStaged()
	})
}

func (m *merger) markStaged() (err error) {
	m.staged, err = store.Value[int64](m.tx, "UPDATE team SET staged = (SELECT ifnull(max(clock), 0) FROM events) RETURNING staged")
	return err
}

// askForReview has the next push compare the whole log with the store.
func (m *merger) askForReview() error {
	return m.tx.Exec("UPDATE team SET review_due = TRUE WHERE NOT review_due")
}

// rewrite lets write insert, change or delete a row, and keeps what is derived from a memory in step.
func (m *merger) rewrite(t table, entity string, write func() error) error {
	if t.name != memoriesTable {
		return write()
	}
	finish, err := m.memories.Rewrite(m.tx, entity, write)
	if err != nil {
		return fmt.Errorf("changing memory %s: %w", entity, err)
	}
	m.indexing = append(m.indexing, finish)
	return nil
}

// A subject is the entity that a merger is working on.
type subject struct {
	id       string
	table    table
	history  history
	row      rowState
	standing standing
}

// load reads all that is known of an entity whose history has been read. An entity of a table that is not shared is not found.
func (m *merger) load(past history) (s *subject, found bool, err error) {
	if len(past) == 0 {
		return nil, false, nil
	}
	t, shared := m.tables[past[0].Table]
	if !shared {
		return nil, false, nil
	}
	s = &subject{id: past[0].Entity, table: t, history: past}
	s.row, err = t.state(m.tx, s.id)
	if err != nil {
		return nil, false, err
	}
	s.standing, err = readStanding(m.tx, s.id)
	if err != nil {
		return nil, false, err
	}
	return s, true, nil
}

func (m *merger) setStanding(s *subject, now standing) error {
	if s.standing == now {
		return nil
	}
	s.standing = now
	return setStanding(m.tx, s.id, now)
}
