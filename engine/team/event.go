// Package team shares a namespace through a git remote. Each replica appends batches of its
// events to a ref of its own, and every replica folds all the events into the same rows.
package team

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// event is a store's event as it travels.
type event struct {
	ID      string      `json:"id"`
	Replica string      `json:"replica"`
	Clock   int64       `json:"clock"`
	Table   string      `json:"table"`
	Entity  string      `json:"entity"`
	Type    string      `json:"type"`
	Author  string      `json:"author"`
	At      int64       `json:"at"` // Unix milliseconds
	Format  int         `json:"format"`
	Fields  fieldValues `json:"fields,omitempty"`

	shareable bool
	findings
}

// fieldValues stays raw, so that what a newer Mesh wrote is kept for the day this one is upgraded.
type fieldValues map[string]json.RawMessage

// The types of event that mean more than their fields.
const (
	snapshot  = "shared"    // the whole row, with nothing of its past
	retracted = "retracted" // it went private; a later snapshot brings it back
	forgotten = "forgotten" // for good
	purged    = "purged"    // for good, and out of the log itself
)

const format = 1

func (e event) isBase() bool      { return e.Type == store.Created || e.Type == snapshot }
func (e event) isTombstone() bool { return e.Type == forgotten || e.Type == purged }
func (e event) withdraws() bool {
	return e.Type == retracted || e.Type == "moved" || e.Type == "dropped"
}

func (f fieldValues) text(name string) (text string) {
	_ = json.Unmarshal(f[name], &text) // anything else is no text
	return text
}

func (f fieldValues) set(name string, value any) { f[name], _ = json.Marshal(value) } // only plain values are set

// inOrder is the one order in which every replica folds events.
func inOrder(a, b event) int { return cmp.Or(cmp.Compare(a.Clock, b.Clock), cmp.Compare(a.ID, b.ID)) }

// eventsOf reads all that has happened to an entity, in order.
func eventsOf(r store.Reader, entity string) ([]event, error) {
	return store.All(r, func(row store.Row) (e event, err error) {
		var body []byte
		err = row.Scan(&e.ID, &e.Replica, &e.Clock, &e.Table, &e.Entity, &e.Type, &e.Author, &e.At, &e.Format, &e.shareable, store.Bytes(&body))
		if e.Fields = (fieldValues{}); err == nil && body != nil {
			err = json.Unmarshal(body, &e.Fields)
		}
		return e, err
	}, "SELECT id, replica, clock, entity_table, entity, type, author, at, format, shareable, body FROM events WHERE entity = ? ORDER BY clock, id", entity)
}

func (e event) insert(tx *store.Tx) error {
	body, err := json.Marshal(e.Fields)
	if err != nil {
		return err
	}
	return tx.Exec(`INSERT INTO events (id, replica, clock, entity_table, entity, type, fields, author, session, at, format, shareable, body)
		VALUES (?, ?, ?, ?, ?, ?, '', ?, '', ?, ?, TRUE, ?)`, e.ID, e.Replica, e.Clock, e.Table, e.Entity, e.Type, e.Author, e.At, e.Format, store.Derived(body))
}

// parseBatch reads a stranger's events, and admits them. It takes all of them or none.
func parseBatch(data []byte) ([]event, error) {
	var events []event
	// Everyone counts on from the highest clock, so a fixed limit could be reached by one event and then refuse all others.
	// The floor is for a machine that has lost the time.
	const floor = 1 << 40
	maxClock := max(int64(store.Now()), floor)
	shared, names := tables(), authors{}
	for line := range bytes.Lines(data) {
		var e event
		if err := json.Unmarshal(line, &e); err != nil {
			return nil, fmt.Errorf("line %d is not an event", len(events)+1)
		}
		if !isID(e.ID) || !isID(e.Replica) || !isRowID(e.Entity) || !isWord(e.Table) || !isWord(e.Type) || e.Clock < 1 || e.Clock > maxClock {
			return nil, fmt.Errorf("line %d has a bad id, type or clock", len(events)+1)
		}
		e.rename(names.admit)
		e.admit(shared[e.Table])
		events = append(events, e)
	}
	return events, nil
}

func isID(text string) bool {
	return len(text) >= 8 && len(text) <= 64 && strings.Trim(text, "0123456789abcdef-") == ""
}

// isRowID holds ids to one length, since one that began with another would make that one ambiguous.
func isRowID(text string) bool { return len(text) == 20 && isID(text) }

func isWord(text string) bool {
	return text != "" && len(text) <= 32 && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz_") == ""
}

// isLocalField reports whether each machine decides a field for itself, so that it neither leaves nor arrives.
func isLocalField(name string) bool { return name == "private" || name == "quarantined" }

// findings is what the guard made of some arrivals.
type findings struct{ secrets, orders bool }

// admit passes an event's text through the guard, and drops what only this machine may decide and what makes no sense.
func (e *event) admit(t table) {
	e.At, e.shareable = min(max(e.At, 0), maxTime), true
	maps.DeleteFunc(e.Fields, func(name string, raw json.RawMessage) bool {
		return !isWord(name) || isLocalField(name) || bytes.ContainsAny(raw[:1], "[{")
	})
	e.findings = e.Fields.guard()
	for _, c := range t.columns {
		if raw, given := e.Fields[c.name]; given && e.Format <= format && !c.accepts(raw) {
			delete(e.Fields, c.name)
		}
	}
}

// guard replaces each text with what the guard makes of it.
func (f fieldValues) guard() (found findings) {
	for name, raw := range f {
		if raw[0] == '"' {
			text := guard.Bounded(f.text(name), guard.MaxText)
			f.set(name, text.String())
			found = found.and(findings{len(text.Secrets()) > 0, text.GivesOrders()})
		}
	}
	return found
}

func (f findings) and(g findings) findings {
	return findings{f.secrets || g.secrets, f.orders || g.orders}
}
