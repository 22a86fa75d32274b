package team

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"mesh/engine/internal/store"
	"mesh/engine/task"
)

// standing is what the team's log has of an entity.
type standing string

const (
	unshared  standing = ""
	level     standing = "level"
	behind    standing = "behind" // it was changed here while it was withheld
	withdrawn standing = "withdrawn"
)

// A merger does one transaction's share of a sync.
type merger struct {
	*Team
	tx      *store.Tx
	replica string
	member  string
	staged  int64

	unfinished []func() error
}

func (t *Team) merge(work func(*merger) error) error {
	return t.db.Write(func(tx *store.Tx) error {
		m := &merger{Team: t, tx: tx}
		err := store.Each(tx, func(row store.Row) error { return row.Scan(&m.replica, &m.member, &m.staged) }, "SELECT id, member, staged FROM replica, team")
		if err != nil {
			return err
		}
		// Staging first keeps what was done here apart from what arrives.
		if err := errors.Join(m.stage(), work(m)); err != nil {
			return err
		}
		for _, finish := range m.unfinished {
			if err := finish(); err != nil {
				return err
			}
		}
		return m.markStaged()
	})
}

func (m *merger) markStaged() (err error) {
	m.staged, err = store.Value[int64](m.tx, "UPDATE team SET staged = (SELECT ifnull(max(clock), 0) FROM events) RETURNING staged")
	return err
}

// stage puts what may leave this machine, of all that happened since the last time, in the outbox.
func (m *merger) stage() error {
	entities, err := store.All(m.tx, store.Column[string], "SELECT entity FROM events INDEXED BY events_by_clock WHERE clock > ? GROUP BY entity ORDER BY min(clock)", m.staged)
	done := map[string]bool{}
	for i := 0; i < len(entities) && err == nil; i++ {
		if entity := entities[i]; !done[entity] {
			var more []string
			more, err = m.stageOne(entity)
			entities, done[entity] = append(entities, more...), true
		}
	}
	return errors.Join(err, m.markStaged())
}

func (m *merger) standing(entity string) (standing, error) {
	return store.Value[standing](m.tx, "SELECT standing FROM team_entities WHERE entity = ?", entity)
}

func (m *merger) setStanding(entity string, s standing) error {
	return m.tx.Exec("REPLACE INTO team_entities VALUES (?, ?)", entity, s)
}

// stageOne returns the entities that have become shareable along with this one.
func (m *merger) stageOne(entity string) (dependants []string, err error) {
	history, err := eventsOf(m.tx, entity)
	if err != nil || len(history) == 0 {
		return nil, err
	}
	name := history[0].Table
	t, known := m.tables[name]
	was, err := m.standing(entity)
	if err != nil || !known {
		return nil, err
	}
	recent := slices.DeleteFunc(slices.Clone(history), func(e event) bool { return e.Clock <= m.staged })
	present, private, hidden, err := t.look(m.tx, entity)
	wentPrivate := private && slices.ContainsFunc(recent, func(e event) bool { return string(e.Fields["private"]) == "true" })
	switch {
	case err != nil:
		return nil, err
	case !present:
		return nil, m.stageRemoval(recent, was)
	case hidden && was != unshared && was != withdrawn && wentPrivate:
		return nil, errors.Join(m.announce(event{Table: name, Entity: entity, Type: retracted, Author: recent[0].Author, At: recent[0].At}, history), m.setStanding(entity, withdrawn))
	case hidden && was == level:
		return nil, m.setStanding(entity, behind)
	case hidden:
		return nil, nil
	case was == level && !slices.ContainsFunc(recent, func(e event) bool { return !e.shareable || t.authored && e.withdraws() }):
		return nil, m.send(recent, history)
	}
	// A task's history is its story. A memory's is what its writer corrected, or once kept private.
	if name != "memories" {
		err = m.send(history, history)
	}
	if gaps := slices.ContainsFunc(history, func(e event) bool { return !e.shareable }); t.authored || gaps {
		whole, readErr := t.read(m.tx, name, entity, was == unshared && !gaps)
		err = errors.Join(err, readErr, m.announce(whole, history))
	}
	if err == nil && t.dependants != "" {
		dependants, err = store.All(m.tx, store.Column[string], t.dependants, entity)
	}
	return dependants, errors.Join(err, m.setStanding(entity, level))
}

// stageRemoval tells of a removal only if the team has heard of what was removed.
func (m *merger) stageRemoval(recent []event, was standing) error {
	recent = slices.DeleteFunc(recent, func(e event) bool { return !e.isTombstone() && !e.withdraws() })
	switch {
	case len(recent) == 0:
		return nil
	case was == unshared && recent[0].Type == "dropped": // a teammate may make the same link, and it must then stand here too
		return m.tx.Exec("UPDATE events SET type = 'void' WHERE entity = ?", recent[0].Entity)
	case was == unshared:
		return nil
	}
	return errors.Join(m.send(recent, nil), m.setStanding(recent[0].Entity, withdrawn))
}

// owedTombstone finds the forgetting that the team was not told of, because it had not heard of the entity. It is owed once a
// teammate shares the same one, as those who imported one file do. Sent any sooner, it would give away an id that may be a
// hash of the text. What was forgotten while it was withheld is never owed.
func (m *merger) owedTombstone(history []event) (owed []event, err error) {
	i := slices.IndexFunc(history, func(e event) bool { return e.isTombstone() && e.shareable && m.tables[e.Table].authored })
	if i < 0 {
		return nil, nil
	}
	if was, err := m.standing(history[i].Entity); err != nil || was != unshared {
		return nil, err
	}
	tombstone := history[i]
	tombstone.Type = forgotten // a purge was of another team's log
	return []event{tombstone}, nil
}

// announce logs an event that only sharing calls for, and sends it.
func (m *merger) announce(e event, history []event) (err error) {
	if e.Clock, err = store.Value[int64](m.tx, "SELECT max(clock) + 1 FROM events"); err != nil {
		return err
	}
	e.ID, e.Replica, e.Format = store.NewID(), m.replica, format
	if e.Fields == nil {
		e.Fields = fieldValues{}
	}
	return errors.Join(e.insert(m.tx), m.send([]event{e}, history))
}

// send puts events in the outbox. history is their entity's.
func (m *merger) send(events, history []event) error {
	for _, e := range events {
		if e.Type == "approved" {
			continue
		}
		if _, edits := e.Fields["content"]; edits {
			if err := m.noteAncestry(e, history); err != nil {
				return err
			}
		}
		e.Fields = maps.Clone(e.Fields)
		e.rename(m.inLog)
		maps.DeleteFunc(e.Fields, func(name string, _ json.RawMessage) bool { return isLocalField(name) })
		if sha := e.Fields.text("sha"); e.Table == "links" {
			evidence, err := task.EvidenceOf(m.tx, sha)
			if err != nil {
				return err
			}
			e.Fields.set("subject", evidence.Subject)
			e.Fields.set("files", strings.Join(evidence.Files, "\n"))
			e.Fields.set("committed_at", int64(evidence.At))
			e.Fields.set("replaces", strings.Join(evidence.Replaces, " "))
		}
		line, err := json.Marshal(e)
		if err := errors.Join(err, m.tx.Exec("INSERT INTO team_outbox VALUES (NULL, ?, ?)", e.Entity, store.Derived(line))); err != nil {
			return err
		}
	}
	return nil
}
