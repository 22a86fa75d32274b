package team

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"mesh/engine/caller"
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
	findings  findings
}

// format is the version of the events that this Mesh writes and applies.
const format = 1

// The types of event that mean more than their fields.
const (
	typeSnapshot = store.Snapshot // the whole row, with nothing of its past

	// These take a row out of use. A later snapshot brings it back, unless it is gone for good.
	typeRetracted = "retracted" // its author made it private
	typeForgotten = "forgotten" // its author forgot it, for good
	typeMoved     = "moved"     // its author moved it to another namespace
	typePurged    = "purged"    // someone erased it for everyone, for good
	typeDropped   = "dropped"   // a relation between two rows ended
	// Someone who is not the only author sends these two. The first release would erase the author's row for the ones above.
	typeWithheld  = "withheld"  // they made it private
	typeWithdrawn = "withdrawn" // they forgot it, or moved it

	// These never leave the machine.
	typeApproved = "approved"
	typeRevived  = "revived" // a restore brought back a row that had been forgotten
	typeVoid     = "void"    // a withdrawal that no longer counts
)

// The fields that are no column of a row.
const (
	fieldAfter   = "after"   // in an edit of a memory's text: the ids of the edits that its writer had seen
	fieldReturns = "returns" // in a snapshot: its author means to undo a withdrawal
	fieldEcho    = "echo"    // in a purge: it only repeats an author's forget, for the first release

	fieldEditedBy   = "edited_by"  // in a snapshot: who last changed its words, if not its author
	fieldPinnedBy   = "pinned_by"  // in a snapshot: who pinned it, if not its author
	fieldUnreviewed = "unreviewed" // in a snapshot: it would have waited for a yes, but its machine has no person
	fieldWaited     = "waited"     // in a task's snapshot: it was approved as it stood, so its earlier wordings were not
)

// isBase reports whether the event has a whole row.
func (e event) isBase() bool { return e.Type == store.Created || e.Type == typeSnapshot }

func (e event) isSnapshot() bool { return e.Type == typeSnapshot }

// withdraws reports whether the event takes its row out of use.
func (e event) withdraws() bool {
	return e.erases() || e.Type == typeRetracted || e.Type == typeWithheld
}

// erases reports whether the event is a withdrawal whose sender kept no copy.
func (e event) erases() bool {
	switch e.Type {
	case typeForgotten, typeMoved, typePurged, typeDropped, typeWithdrawn:
		return true
	}
	return false
}

// withdrawalTypes is the SQL list of the types that withdraw a memory or a task.
const withdrawalTypes = "('retracted', 'forgotten', 'moved', 'purged', 'withheld', 'withdrawn')"

// thisMember is the member of the authors that a store writes without a member's name.
const thisMember = ""

func (e event) member() string {
	_, member, _ := strings.Cut(e.Author, caller.At)
	return member
}

// isOwn reports whether this store's person or one of their agents made the event, on any of their machines.
func (e event) isOwn() bool { return e.member() == thisMember }

// makesPrivate also knows the event of a migration, which cannot write a body in an encrypted store.
func (e event) makesPrivate() bool {
	return e.Fields.flag("private") || e.Type == "updated" && !e.shareable && len(e.Fields) == 0
}

// inOrder is the one order in which every replica folds events.
func inOrder(a, b event) int { return cmp.Or(cmp.Compare(a.Clock, b.Clock), cmp.Compare(a.ID, b.ID)) }

func (e event) insert(tx *store.Tx) error {
	body, err := json.Marshal(e.Fields)
	if err != nil {
		return fmt.Errorf("encoding event %s: %w", e.ID, err)
	}
	return tx.Exec(`INSERT INTO events (id, replica, clock, entity_table, entity, type, fields, author, session, at, format, shareable, body)
		VALUES (?, ?, ?, ?, ?, ?, '', ?, '', ?, ?, TRUE, ?)`,
		e.ID, e.Replica, e.Clock, e.Table, e.Entity, e.Type, e.Author, e.At, e.Format, store.Derived(body))
}

// saveFields stores the fields of an event that is in the store already.
func (e event) saveFields(tx *store.Tx) error {
	body, err := json.Marshal(e.Fields)
	if err != nil {
		return fmt.Errorf("encoding event %s: %w", e.ID, err)
	}
	return tx.Exec("UPDATE events SET body = ? WHERE entity = ? AND id = ?", store.Derived(body), e.Entity, e.ID)
}

// record stores an event that no change to a row made, as the latest of all.
func record(tx *store.Tx, e event) (event, error) {
	const query = "SELECT id, (SELECT ifnull(max(clock), 0) + 1 FROM events) FROM replica"
	if err := store.Each(tx, func(row store.Row) error { return row.Scan(&e.Replica, &e.Clock) }, query); err != nil {
		return event{}, fmt.Errorf("reading the clock: %w", err)
	}
	e.ID = store.NewID()
	e.Format = format
	e.shareable = true
	if e.Fields == nil {
		e.Fields = fieldValues{}
	}
	return e, e.insert(tx)
}

// fieldValues stays raw, so that what a newer Mesh wrote is kept for the day this one is upgraded.
type fieldValues map[string]json.RawMessage

func (f fieldValues) has(name string) bool {
	_, given := f[name]
	return given
}

// text is a field's text, or "" if it holds anything else.
func (f fieldValues) text(name string) string {
	var text string
	_ = json.Unmarshal(f[name], &text)
	return text
}

func (f fieldValues) flag(name string) bool { return string(f[name]) == "true" }

// set takes a text, a number or a flag, which always encode.
func (f fieldValues) set(name string, value any) { f[name], _ = json.Marshal(value) }
