package team

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// parseBatch reads a stranger's events, and passes them through the guard. It takes all of them or none.
func parseBatch(data []byte) ([]event, error) {
	// Everyone counts on from the highest clock, so one event could reach a fixed limit and shut out all later ones.
	// The limit therefore grows with the time. The floor is for a machine that has lost the time.
	const floor = 1 << 40
	maxClock := max(int64(store.Now()), floor)

	shared := tables()
	names := authors{}
	var events []event
	number := 0
	for line := range bytes.Lines(data) {
		number++
		var e event
		if err := json.Unmarshal(line, &e); err != nil {
			return nil, fmt.Errorf("line %d is not an event", number)
		}
		if !e.isWellFormed(maxClock) {
			return nil, fmt.Errorf("line %d has a bad id, type or clock", number)
		}
		if e.Table == projectsTable || e.Fields.flag(fieldEcho) { // these are about the log, and change no row
			continue
		}
		e.rename(names.admit)
		e.admit(shared[e.Table])
		events = append(events, e)
	}
	return events, nil
}

func (e event) isWellFormed(maxClock int64) bool {
	hasIDs := isID(e.ID) && isID(e.Replica) && isRowID(e.Entity)
	return hasIDs && isWord(e.Table) && isWord(e.Type) && e.Clock >= 1 && e.Clock <= maxClock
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

// admit passes an event's text through the guard, and drops what only this machine may decide and what makes no sense.
func (e *event) admit(t table) {
	e.At = min(max(e.At, 0), maxTime)
	e.shareable = true
	if e.Type == typeRevived { // only a restore on this machine may say so
		e.Type = typeVoid
	}
	maps.DeleteFunc(e.Fields, func(name string, raw json.RawMessage) bool {
		isNested := raw[0] == '[' || raw[0] == '{'
		return !isWord(name) || isLocalField(name) || isNested
	})
	e.findings = e.Fields.guard()
	if e.Format > format { // a newer Mesh may allow other values
		return
	}
	for _, c := range t.columns {
		if raw, given := e.Fields[c.name]; given && !c.accepts(raw) {
			delete(e.Fields, c.name)
		}
	}
}

// findings is what the guard found in some text.
type findings struct{ secrets, orders bool }

func (f findings) and(other findings) findings {
	return findings{secrets: f.secrets || other.secrets, orders: f.orders || other.orders}
}

// guard replaces each text with what the guard makes of it.
func (f fieldValues) guard() findings {
	found := findings{orders: f.flag(fieldUnreviewed)} // either waits in quarantine
	for name, raw := range f {
		if raw[0] != '"' {
			continue
		}
		text := guard.Bounded(f.text(name), guard.MaxText)
		f.set(name, text.String())
		found = found.and(findings{secrets: len(text.Secrets()) > 0, orders: text.GivesOrders()})
	}
	return found
}
