package team

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"mesh/engine/internal/store"
)

// history is all that has happened to one entity, in the order in which it is folded.
type history []event

func readHistory(r store.Reader, entity string) (history, error) {
	events, err := store.All(r, scanEvent, `SELECT id, replica, clock, entity_table, entity, type, author, at, format, shareable, body
		FROM events WHERE entity = ? ORDER BY clock, id`, entity)
	if err != nil {
		return nil, fmt.Errorf("reading the history of %s: %w", entity, err)
	}
	return events, nil
}

func scanEvent(row store.Row) (event, error) {
	e := event{Fields: fieldValues{}}
	var body []byte
	err := row.Scan(&e.ID, &e.Replica, &e.Clock, &e.Table, &e.Entity, &e.Type, &e.Author, &e.At, &e.Format, &e.shareable, store.Bytes(&body))
	if err != nil || body == nil { // an erased event has no body
		return e, err
	}
	err = json.Unmarshal(body, &e.Fields)
	return e, err
}

func (h history) any(test func(event) bool) bool { return slices.ContainsFunc(h, test) }

func (h history) where(test func(event) bool) history {
	var kept history
	for _, e := range h {
		if test(e) {
			kept = append(kept, e)
		}
	}
	return kept
}

// isBy reports whether a member wrote the entity. Several have, if each imported the same file.
func (h history) isBy(member string) bool {
	return h.any(func(e event) bool { return e.isBase() && e.member() == member })
}

// isOnlyBy reports whether a member wrote the entity, and nobody else did.
func (h history) isOnlyBy(member string) bool {
	return h.isBy(member) && !h.any(func(e event) bool { return e.isBase() && e.member() != member })
}

// isGoneForGood reports whether nothing can bring the entity back: it was purged, or its only author forgot it.
func (h history) isGoneForGood() bool {
	return h.any(func(e event) bool {
		return e.Type == typePurged || e.Type == typeForgotten && h.isOnlyBy(e.member())
	})
}

// isRevived reports whether a restore brought the entity back, and nobody has since said whether it is private.
func (h history) isRevived() bool {
	for _, e := range slices.Backward(h) {
		if e.Type == typeRevived {
			return true
		}
		if e.Fields.has("private") {
			return false
		}
	}
	return false
}

// sinceWithdrawal is what came after the last withdrawal, or everything if there was none.
func (h history) sinceWithdrawal() history {
	start := len(h)
	for start > 0 && !h[start-1].withdraws() {
		start--
	}
	return h[start:]
}

// sincePrivate is what came after the entity was last made private, or everything if it never was.
func (h history) sincePrivate() history {
	start := len(h)
	for start > 0 && !h[start-1].makesPrivate() {
		start--
	}
	return h[start:]
}

func (h history) lastWithdrawal() (last event, found bool) {
	end := len(h) - len(h.sinceWithdrawal())
	if end == 0 {
		return event{}, false
	}
	return h[end-1], true
}

// openWithdrawals lists the withdrawals that no snapshot has undone.
func (h history) openWithdrawals() history {
	start := len(h)
	for start > 0 && !h[start-1].isBase() {
		start--
	}
	return h[start:].where(event.withdraws)
}

// fromBase lists the events that a row is folded from: a whole row, and the shared changes after it. There may be none.
func (h history) fromBase(t table) history {
	usable := h.where(func(e event) bool { return e.shareable && e.Format <= format })
	if !t.authored { // each event of a link between rows has the whole link
		return usable
	}
	base := slices.IndexFunc(usable, event.isBase)
	if base < 0 {
		return nil
	}
	if t.name == memoriesTable { // a memory's creation stays on its machine, so replicas agree only from its first snapshot on
		base = max(base, slices.IndexFunc(usable, event.isSnapshot))
	}
	return usable[base:]
}

// fold merges the events field by field. The last to set a field wins.
func (h history) fold() fieldValues {
	fields := fieldValues{}
	for _, e := range h {
		maps.Copy(fields, e.Fields)
	}
	return fields
}
