package team

import (
	"strings"

	"mesh/engine/internal/store"
	"mesh/engine/task"
)

// settle makes an entity's row what its history says. fresh lists the events that have just come.
func (m *merger) settle(s *subject, fresh history) error {
	erasedByOwner := func(e event) bool { return e.isOwn() && e.erases() }
	switch {
	case s.standing == declined:
		return m.eraseText(s, s.history[len(s.history)-1])
	case s.table.authored && s.history.isGoneForGood():
		return m.remove(s, s.history[len(s.history)-1])
	case s.row.private && s.standing != aside && !s.history.openWithdrawals().any(erasedByOwner):
		return nil // what was made private here is no longer the team's to change
	}
	if current := s.history.sinceWithdrawal().fromBase(s.table); s.table.isWhole(current) {
		return m.putInUse(s, current, fresh)
	}
	last, found := s.history.lastWithdrawal()
	switch {
	case !found:
		return nil // its first event has yet to come
	case s.table.authored && s.history.isBy(thisMember) && !s.history.openWithdrawals().any(erasedByOwner):
		return m.setAside(s, fresh)
	}
	return m.remove(s, last)
}

// remove deletes a row, and the text of its history up to an event.
func (m *merger) remove(s *subject, through event) error {
	if s.row.present { // first, since the history tells which unanswered questions quote it
		deleteRow := func() error { return m.tx.Exec("DELETE FROM "+s.table.name+" WHERE id = ?", s.id) }
		if err := m.rewrite(s.table, s.id, deleteRow); err != nil {
			return err
		}
	}
	if err := m.eraseText(s, through); err != nil {
		return err
	}
	return m.setStanding(s, withdrawn)
}

func (m *merger) eraseText(s *subject, through event) error {
	hasText := s.history.any(func(e event) bool { return len(e.Fields) > 0 && inOrder(e, through) <= 0 })
	if !hasText {
		return nil
	}
	if s.table.authored {
		m.mustScrub = true
	}
	return m.tx.Exec("UPDATE events SET body = NULL WHERE entity = ? AND (clock, id) <= (?, ?)", s.id, through.Clock, through.ID)
}

// putInUse writes a row that the team has in use.
func (m *merger) putInUse(s *subject, current, fresh history) error {
	isAuthor := s.table.authored && s.history.isBy(thisMember)
	if last, found := s.history.lastWithdrawal(); found && !isAuthor {
		if err := m.eraseText(s, last); err != nil {
			return err
		}
	}
	if s.standing == aside {
		if err := m.setPrivate(s, false); err != nil {
			return err
		}
	}
	if err := m.put(s, current, fresh); err != nil {
		return err
	}
	if s.standing == behind {
		return nil
	}
	return m.setStanding(s, level)
}

// setAside keeps a withdrawn row for its author, out of everyone's use.
func (m *merger) setAside(s *subject, fresh history) error {
	// A row that was in use here stays as it is. Otherwise its events may still be coming, from several refs.
	if past := s.history.fromBase(s.table); s.table.isWhole(past) && (!s.row.present || s.standing == aside) {
		if err := m.put(s, past, fresh); err != nil {
			return err
		}
	}
	if err := m.setPrivate(s, true); err != nil {
		return err
	}
	return m.setStanding(s, aside)
}

// setPrivate logs no event, since the team's own events say why the row changed.
func (m *merger) setPrivate(s *subject, private bool) error {
	return m.tx.Exec("UPDATE "+s.table.name+" SET private = ? WHERE id = ?", private, s.id)
}

// put inserts or updates a row from the events that it is folded from.
func (m *merger) put(s *subject, events, fresh history) error {
	fields := events.fold()
	var found findings
	for _, e := range fresh {
		found = found.and(e.findings)
	}
	if !s.row.present && len(fresh) < len(s.history) { // when the earlier events came, there was no row to put in quarantine
		found = found.and(fields.guard())
	}
	row, err := m.upsertOf(s, events, fields, found)
	if err != nil {
		return err
	}
	if err := m.rewrite(s.table, s.id, func() error { return row.run(m.tx, s.table.name) }); err != nil {
		return err
	}
	if s.table.name == linksTable {
		return takeEvidence(m.tx, fields)
	}
	return nil
}

func (m *merger) upsertOf(s *subject, events history, fields fieldValues, found findings) (*upsert, error) {
	row := &upsert{}
	row.setOnce("id", s.id)
	for _, c := range s.table.columns {
		value, _ := c.value(fields[c.name])
		if s.table.name != itemsTable || c.name != "kind" {
			row.set(c.name, value)
			continue
		}
		short, err := task.ShortFor(m.tx, s.id, task.Kind(value.(string)))
		if err != nil {
			return nil, err
		}
		row.setOnce("kind", value) // a name such as task-3 never changes
		row.setOnce("short", short)
	}
	if s.table.authored {
		row.set("author", events[0].Author)
		row.set("created_at", events[0].At)
		row.addEditors(s.table.name, events)
		row.raise("quarantined", found.orders)
		row.raise("private", found.secrets && s.table.name == memoriesTable)
	}
	return row, nil
}

// upsert builds a statement that inserts a row, or updates the one that has its id.
type upsert struct {
	columns []string
	values  []any
	updates []string
}

// setOnce gives a column its value only in a new row.
func (u *upsert) setOnce(column string, value any) {
	u.columns = append(u.columns, column)
	u.values = append(u.values, value)
}

func (u *upsert) set(column string, value any) {
	u.setOnce(column, value)
	u.updates = append(u.updates, column+" = excluded."+column)
}

// raise sets a flag, but never clears it.
func (u *upsert) raise(column string, value bool) {
	u.setOnce(column, value)
	u.updates = append(u.updates, column+" = "+column+" OR excluded."+column)
}

func (u *upsert) run(tx *store.Tx, tableName string) error {
	placeholders := "?" + strings.Repeat(", ?", len(u.columns)-1)
	statement := "INSERT INTO " + tableName + " (" + strings.Join(u.columns, ", ") + ") VALUES (" + placeholders + ")" +
		" ON CONFLICT (id) DO UPDATE SET " + strings.Join(u.updates, ", ")
	return tx.Exec(statement, u.values...)
}
