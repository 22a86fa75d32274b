package team

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"mesh/engine/git"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/task"
)

// receive logs the events that are new here and brings their rows up to date. The outcome
// depends on which events a replica has, never on the order or how often they came.
// It returns how many were new, and the memories whose text was edited.
func (m *merger) receive(events []event) (fresh int, edited []string, err error) {
	var order []string
	byEntity := map[string][]event{}
	for _, e := range events {
		if byEntity[e.Entity] == nil {
			order = append(order, e.Entity)
		}
		byEntity[e.Entity] = append(byEntity[e.Entity], e)
	}
	for _, entity := range order {
		history, err := eventsOf(m.tx, entity)
		if err != nil {
			return 0, nil, err
		}
		before := len(history)
		owed, err := m.owedTombstone(history)
		var found findings
		for _, e := range byEntity[entity] {
			if slices.ContainsFunc(history, func(known event) bool { return known.ID == e.ID || known.Table != e.Table }) {
				continue
			}
			e.rename(m.inStore)
			found = found.and(e.findings)
			history, err = append(history, e), errors.Join(err, e.insert(m.tx))
			if e.Type == purged {
				err = errors.Join(err, m.tx.Exec("INSERT OR IGNORE INTO team_purges VALUES (?, FALSE)", entity))
			}
			if _, edits := e.Fields[after]; edits && len(history) > 1 {
				edited = append(edited, entity)
			}
		}
		if fresh += len(history) - before; err == nil && len(history) > before {
			slices.SortFunc(history, inOrder)
			err = errors.Join(m.settle(history, found, before > 0), m.send(owed, nil))
		}
		if err != nil {
			return 0, nil, err
		}
	}
	return fresh, edited, nil
}

// settle makes an entity's row what its events say. found is about those that have just come; early tells that some came before.
func (m *merger) settle(history []event, found findings, early bool) error {
	name, entity := history[0].Table, history[0].Entity
	t, known := m.tables[name]
	if !known {
		return nil
	}
	present, private, _, err := t.look(m.tx, entity)
	dead := slices.ContainsFunc(history, event.isTombstone)
	if err != nil || private && !dead { // what was made private here is no longer the team's to change
		return err
	}
	start := len(history)
	for !dead && start > 0 && !history[start-1].withdraws() {
		start--
	}
	if start > 0 {
		last := history[start-1]
		m.erased = m.erased || t.authored
		err = m.tx.Exec("UPDATE events SET body = NULL WHERE entity = ? AND (clock, id) <= (?, ?)", entity, last.Clock, last.ID)
	}
	current := slices.DeleteFunc(history[start:], func(e event) bool { return !e.shareable || e.Format > format })
	base := slices.IndexFunc(current, func(e event) bool { return e.isBase() || !t.authored }) // a link between rows is whole in any event
	if first := slices.IndexFunc(current, func(e event) bool { return e.Type == snapshot }); name == "memories" {
		base = max(base, first) // a memory's creation stays on its machine, so replicas could not agree on it
	}
	write := func() error { return m.tx.Exec("DELETE FROM "+name+" WHERE id = ?", entity) }
	now := withdrawn
	if fields := fold(current[max(base, 0):]); base >= 0 && t.makeARow(fields) {
		if early && !present { // there was no row to put in quarantine then
			found = found.and(fields.guard())
		}
		now, write = level, func() error { return m.put(t, current[base], fields, found) }
	}
	if was, standingErr := m.standing(entity); was != behind || now != level {
		err = errors.Join(err, standingErr, m.setStanding(entity, now))
	}
	if name == "memories" {
		finish, rewriteErr := m.memories.Rewrite(m.tx, entity, write)
		m.unfinished = append(m.unfinished, finish)
		return errors.Join(err, rewriteErr)
	}
	return errors.Join(err, write())
}

// fold merges events field by field: the last to set each one wins.
func fold(events []event) fieldValues {
	fields := fieldValues{}
	for _, e := range events {
		maps.Copy(fields, e.Fields)
	}
	return fields
}

func (m *merger) put(t table, base event, fields fieldValues, found findings) error {
	var names, updates []string
	var values []any
	add := func(name string, value any) { names, values = append(names, name), append(values, value) }
	for _, c := range t.columns {
		value, _ := c.value(fields[c.name])
		if add(c.name, value); c.name != "kind" || base.Table != "items" { // which its short name is made of
			updates = append(updates, c.name+" = excluded."+c.name)
		}
	}
	add("id", base.Entity)
	if t.authored {
		add("author", base.Author)
		add("created_at", base.At)
		add("quarantined", found.orders)
		add("private", found.secrets && base.Table == "memories")
		updates = append(updates, "author = excluded.author, created_at = excluded.created_at",
			"quarantined = quarantined OR excluded.quarantined, private = private OR excluded.private")
	}
	if base.Table == "items" {
		short, err := task.ShortFor(m.tx, base.Entity, task.Kind(values[0].(string)))
		if add("short", short); err != nil {
			return err
		}
	}
	err := m.tx.Exec("INSERT INTO "+base.Table+" ("+strings.Join(names, ", ")+") VALUES (?"+strings.Repeat(", ?", len(names)-1)+
		") ON CONFLICT (id) DO UPDATE SET "+strings.Join(updates, ", "), values...)
	if err != nil || base.Table != "links" {
		return err
	}
	at, _ := when("committed_at").value(fields["committed_at"])
	return task.TakeEvidence(m.tx, fields.text("sha"), guard.Bounded(fields.text("subject"), guard.MaxText), guard.Bounded(fields.text("files"), guard.MaxText),
		store.Time(at.(int64)), slices.DeleteFunc(strings.Fields(fields.text("replaces")), func(sha string) bool { return !git.IsHash(sha) }))
}
