package task

import (
	"fmt"
	"slices"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/field"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/standing"
)

// Reversal is what it takes to undo a person's change to an item.
type Reversal struct {
	before, after snapshot
}

// ID names the item that was changed.
func (r Reversal) ID() string { return r.before.ID }

// snapshot is an item with all else that a change to it may touch.
type snapshot struct {
	Item
	needs    []string
	tie      standing.Snapshot
	claim    int64 // the rowid of its open span, if any
	lastSpan int64
}

func takeSnapshot(r store.Reader, id string) (s snapshot, err error) {
	s.Item, err = find(r, id)
	if err != nil {
		return s, err
	}
	s.needs, err = needsOf(r, id)
	if err != nil {
		return s, err
	}
	s.tie, err = standing.TakeSnapshot(r, standing.Tasks, id)
	if err != nil {
		return s, err
	}
	scan := func(row store.Row) error { return row.Scan(&s.claim, &s.lastSpan) }
	const spans = "SELECT ifnull(max(rowid) FILTER (WHERE ended_at IS NULL), 0), ifnull(max(rowid), 0) FROM spans WHERE item = ?"
	return s, store.Each(r, scan, spans, id)
}

// record runs a change to one item, and returns how to undo it. An agent has no undo.
func record(tx *store.Tx, c caller.Caller, id string, change func() error) (r Reversal, err error) {
	if c.IsAgent() {
		return r, change()
	}
	r.before, err = takeSnapshot(tx, id)
	if err != nil {
		return r, err
	}
	if err := change(); err != nil {
		return r, err
	}
	r.after, err = takeSnapshot(tx, id)
	return r, err
}

// words is a text column's value, as against one of Mesh's own.
type words string

// column is one column of an item's row.
type column struct {
	name  string
	value any
}

// undoable lists the columns that an undo puts back, always in one order.
func (i Item) undoable() []column {
	return []column{
		{"title", words(i.Title)},
		{"description", words(i.Description)},
		{"tags", words(strings.Join(i.Tags, "\n"))},
		{"note", words(i.Note)},
		{"summary", words(i.Summary)},
		{"evidence", words(strings.Join(i.Evidence, "\n"))},
		{"parent_id", i.ParentID},
		{"priority", i.Priority},
		{"status", i.Status},
		{"started_at", i.StartedAt},
		{"completed_at", i.CompletedAt},
		{"completed_by", i.CompletedBy},
		{"quarantined", i.Quarantined},
	}
}

// Undo puts back the fields that a change set, with the claim that it ended, and leaves the others as they are now.
// It does nothing if any of those has been changed since.
func (l *Ledger) Undo(c caller.Caller, r Reversal) (Changed, error) {
	err := l.db.Write(func(tx *store.Tx) error {
		now, err := takeSnapshot(tx, r.before.ID)
		if err != nil {
			return err
		}
		change, err := r.changeBack(c, now.Item)
		if err != nil {
			return err
		}
		if err := r.restoreClaim(tx, now); err != nil {
			return err
		}
		if err := r.restoreTies(tx, change, now); err != nil {
			return err
		}
		if err := tx.Update(change); err != nil {
			return err
		}
		return r.restorePrivacy(tx, c)
	})
	return Changed{Status: store.Undone, Item: r.before.shownTo(c)}, err
}

// changeBack sets each column that the change set to what it was.
func (r Reversal) changeBack(c caller.Caller, item Item) (*store.Change, error) {
	change := item.change(c, r.eventType())
	if r.before.Quarantined != r.after.Quarantined {
		change.Shareable = !item.LocalOnly && !r.before.Quarantined
	}
	after := r.after.undoable()
	now := item.undoable()
	for i, before := range r.before.undoable() {
		if before == after[i] {
			continue
		}
		if now[i] != after[i] {
			return nil, field.ErrChangedSince
		}
		if text, isText := before.value.(words); isText {
			change.Text(before.name, guard.Bounded(string(text), guard.MaxText))
		} else {
			change.Set(before.name, before.value)
		}
	}
	return change, nil
}

// eventType names a move as any other would be named, since the changelog reads those.
func (r Reversal) eventType() string {
	switch {
	case r.before.Status == r.after.Status:
		return store.Undone
	case r.after.Status.Closed():
		return eventFor(Reopened)
	}
	return eventFor(r.before.Status)
}

func (r Reversal) restoreClaim(tx *store.Tx, now snapshot) error {
	if r.before.claim == r.after.claim && r.before.lastSpan == r.after.lastSpan {
		return nil
	}
	if now.claim != r.after.claim || now.lastSpan != r.after.lastSpan {
		return field.ErrChangedSince
	}
	if err := tx.Exec("DELETE FROM spans WHERE item = ? AND rowid > ?", now.ID, r.before.lastSpan); err != nil {
		return err
	}
	return tx.Exec("UPDATE spans SET ended_at = NULL WHERE item = ? AND rowid = ?", now.ID, r.before.claim)
}

// restoreTies puts back what joined the item to its branch, its parent and its dependencies.
func (r Reversal) restoreTies(tx *store.Tx, change *store.Change, now snapshot) error {
	if err := r.before.tie.Restore(tx, change, r.after.tie); err != nil {
		return err
	}
	if r.before.ParentID != r.after.ParentID {
		if _, err := newParent(tx, now.Item, r.before.ParentID); err != nil {
			return fmt.Errorf("nothing was undone: %w", err)
		}
	}
	if slices.Equal(r.before.needs, r.after.needs) {
		return nil
	}
	if !slices.Equal(now.needs, r.after.needs) {
		return field.ErrChangedSince
	}
	return setDependencies(tx, change.By, now.ID, r.before.needs)
}

// restorePrivacy comes last, since the item's parent has a say in it.
func (r Reversal) restorePrivacy(tx *store.Tx, c caller.Caller) error {
	if r.before.LocalOnly != r.after.LocalOnly {
		item, err := find(tx, r.before.ID)
		if err != nil {
			return err
		}
		if err := setPrivate(tx, c, item, r.before.LocalOnly); err != nil {
			return err
		}
	}
	return InheritPrivacy(tx, c)
}
