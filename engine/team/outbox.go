package team

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"mesh/engine/internal/store"
)

// Events wait in the outbox, a table of the store, until a push has succeeded. So a backup has
// what is not sent yet, and what is withdrawn meanwhile never leaves.

// send puts events of an entity in the outbox.
func (m *merger) send(s *subject, events ...event) error {
	for _, e := range events {
		if e.Type == typeApproved || e.Type == typeVoid {
			continue
		}
		if e.Fields.has("content") {
			if err := m.noteAncestry(e, s.history); err != nil {
				return err
			}
		}
		line, err := m.encode(e, s.history)
		if err != nil {
			return err
		}
		if err := m.tx.Exec("INSERT INTO team_outbox VALUES (NULL, ?, ?)", e.Entity, store.Derived(line)); err != nil {
			return fmt.Errorf("adding to the outbox: %w", err)
		}
	}
	return nil
}

// encode makes an event's line in the log.
func (m *merger) encode(e event, past history) ([]byte, error) {
	e.Fields = maps.Clone(e.Fields)
	maps.DeleteFunc(e.Fields, func(name string, _ json.RawMessage) bool { return isLocalField(name) })
	e.rename(m.inLog)
	var err error
	switch e.Table {
	case memoriesTable:
		err = m.hideUnpushedBranch(e, past)
	case linksTable:
		err = m.addEvidence(e)
	case itemsTable:
		err = m.dropUnpushedSubjects(e)
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(e)
}

// announce records an event that only sharing calls for, and sends it.
func (m *merger) announce(s *subject, e event) error {
	e, err := record(m.tx, e)
	if err != nil {
		return err
	}
	if err := m.send(s, e); err != nil {
		return err
	}
	s.history = append(s.history, e)
	return nil
}

// withdraw records a new withdrawal of an entity, and sends it.
func (m *merger) withdraw(s *subject, kind, author string) error {
	e, err := record(m.tx, event{Table: s.table.name, Entity: s.id, Type: kind, Author: author, At: int64(store.Now())})
	if err != nil {
		return err
	}
	s.history = append(s.history, e)
	return m.sendWithdrawal(s, e)
}

// sendWithdrawal takes an entity out of the team's use.
func (m *merger) sendWithdrawal(s *subject, e event) error {
	if _, err := m.discardUnsent(s); err != nil {
		return err
	}
	if s.table.authored {
		if !s.history.isOnlyBy(thisMember) {
			e.Type = gentler(e.Type)
		}
		if err := m.askForReview(); err != nil {
			return err
		}
	}
	if err := m.send(s, e); err != nil {
		return err
	}
	return m.setStanding(s, withdrawn)
}

// gentler is the type that stands for a withdrawal by someone who is not the only author.
func gentler(kind string) string {
	switch kind {
	case typeForgotten, typeMoved:
		return typeWithdrawn
	case typeRetracted:
		return typeWithheld
	}
	return kind
}

// discardUnsent takes an entity's text out of the outbox, and returns the edits among it.
// A snapshot was made only to be sent, so it leaves the history too.
func (m *merger) discardUnsent(s *subject) (edits history, err error) {
	waiting, err := readOutbox(m.tx, "WHERE entity = ?", s.id)
	if err != nil {
		return nil, err
	}
	for _, entry := range waiting {
		var e event
		if err := json.Unmarshal(entry.line, &e); err != nil {
			return nil, fmt.Errorf("reading the outbox: %w", err)
		}
		if e.withdraws() {
			continue
		}
		if err := m.tx.Exec("DELETE FROM team_outbox WHERE num = ?", entry.num); err != nil {
			return nil, err
		}
		if e.Type != typeSnapshot {
			edits = append(edits, e)
			continue
		}
		if err := m.tx.Exec("DELETE FROM events WHERE entity = ? AND id = ?", s.id, e.ID); err != nil {
			return nil, err
		}
		s.history = slices.DeleteFunc(s.history, func(known event) bool { return known.ID == e.ID })
	}
	return edits, nil
}

// outboxEntry is one event that waits to be pushed.
type outboxEntry struct {
	num  int64
	line []byte
}

func readOutbox(r store.Reader, clause string, args ...any) ([]outboxEntry, error) {
	scan := func(row store.Row) (entry outboxEntry, err error) {
		err = row.Scan(&entry.num, store.Bytes(&entry.line))
		return entry, err
	}
	entries, err := store.All(r, scan, "SELECT num, line FROM team_outbox "+clause, args...)
	if err != nil {
		return nil, fmt.Errorf("reading the outbox: %w", err)
	}
	return entries, nil
}

// eachUnsent visits the lines in the outbox, oldest first, and holds only a few of them in memory.
func eachUnsent(r store.Reader, visit func(line []byte) error) error {
	const page = 500
	for last := int64(0); ; {
		entries, err := readOutbox(r, "WHERE num > ? ORDER BY num LIMIT ?", last, page)
		if err != nil || len(entries) == 0 {
			return err
		}
		for _, entry := range entries {
			if err := visit(append(entry.line, '\n')); err != nil {
				return err
			}
			last = entry.num
		}
	}
}
