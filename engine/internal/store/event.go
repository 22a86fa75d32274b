package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"mesh/engine/guard"
)

// eventFormat is the version of an event's body.
const eventFormat = 1

// Created is the Type of a row's first event.
const Created = "created"

// Undone is the Type of an event that puts back what an earlier one changed.
const Undone = "undone"

// Snapshot is the Type of an event that gives a team the whole of a row. It bears the name of the row's author.
const Snapshot = "shared"

// Event is a logged Change, with the fields that the reader asked for in F.
type Event[F any] struct {
	Entity    string `json:"-"`
	Shareable bool   `json:"-"`
	Type      string `json:"type"`
	Author    string `json:"author"`
	At        Time   `json:"at"`
	Fields    F      `json:"fields,omitzero"`
}

// Events returns the events that meet a condition, oldest first.
func Events[F any](r Reader, where string, args ...any) ([]Event[F], error) {
	query := "SELECT entity, shareable, type, author, at, body FROM events WHERE " + where + " ORDER BY clock"
	return All(r, scanEvent[F], query, args...)
}

func scanEvent[F any](row Row) (Event[F], error) {
	var e Event[F]
	var body []byte
	if err := row.Scan(&e.Entity, &e.Shareable, &e.Type, &e.Author, &e.At, Bytes(&body)); err != nil {
		return e, err
	}
	if body == nil { // it was erased
		return e, nil
	}
	if e.Type == Snapshot {
		e.Author = cmp.Or(editorIn(body), e.Author)
	}
	err := json.Unmarshal(body, &e.Fields)
	// A teammate's event may hold a value of any type. The other fields were still read.
	if _, wrongType := errors.AsType[*json.UnmarshalTypeError](err); wrongType {
		return e, nil
	}
	return e, err
}

// editorIn is whoever a snapshot says gave its row those words, if that was not the row's author.
func editorIn(snapshot []byte) string {
	var credit struct {
		EditedBy string `json:"edited_by"`
	}
	_ = json.Unmarshal(snapshot, &credit) // anything but a name names nobody
	return credit.EditedBy
}

// log appends the event for a change.
func (tx *Tx) log(c *Change) error {
	var names []string
	values := map[string]any{} // a change may set any of its table's columns
	for _, f := range c.fields {
		if !f.local {
			names = append(names, f.name)
			values[f.name] = f.jsonValue()
		}
	}
	body, err := json.Marshal(values)
	if err != nil {
		return fmt.Errorf("encoding an event: %w", err)
	}
	if c.Type == Created {
		names = nil // it sets all of them
	}
	return tx.Exec(`INSERT INTO events (id, replica, clock, entity_table, entity, type, fields, author, session, at, format, shareable, body)
		VALUES (?, (SELECT id FROM replica), (SELECT ifnull(max(clock), 0) + 1 FROM events), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		NewID(), c.Table, c.ID, c.Type, strings.Join(names, " "), c.By.Author(), c.By.Session, c.At, eventFormat, c.Shareable, Derived(body))
}

// jsonValue is the field's value as an event's body holds it.
func (f field) jsonValue() any {
	switch value := f.value.(type) {
	case guard.Text:
		return value.String()
	case Time:
		return int64(value)
	}
	return f.value
}
