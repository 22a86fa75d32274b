package task

import (
	"fmt"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// setPrivate makes an item private, with all that is under it, or makes that one item public.
func setPrivate(tx *store.Tx, c caller.Caller, item Item, private bool) error {
	if item.LocalOnly == private {
		return nil
	}
	if private {
		if err := tx.Update(item.privacyChange(c, true)); err != nil {
			return err
		}
		return InheritPrivacy(tx, c)
	}
	if c.IsAgent() {
		return caller.Refuse("only a person can make a private task public: ask them to run `mesh task edit %s --public`", item.ShortID)
	}
	parent, _, err := itemByID(tx, item.ParentID)
	if err != nil {
		return fmt.Errorf("reading the parent of %s: %w", item.ShortID, err)
	}
	if parent.LocalOnly {
		return fmt.Errorf("%s is under %s, which is private: make that public first", item.ShortID, parent.ShortID)
	}
	return tx.Update(item.privacyChange(c, false))
}

func (i Item) privacyChange(c caller.Caller, private bool) *store.Change {
	i.LocalOnly = private
	change := i.change(c, "updated")
	change.Set("private", private)
	return change
}

// InheritPrivacy makes private every public item that is under a private one, at any depth. Each gets an ordinary event.
func InheritPrivacy(tx *store.Tx, c caller.Caller) error {
	exposed, err := store.All(tx, scanItem, selectItem+`WHERE NOT private AND id IN (WITH RECURSIVE below (id) AS (
			SELECT id FROM items WHERE (private OR quarantined) AND private
			UNION SELECT items.id FROM below CROSS JOIN items ON parent_id != '' AND parent_id = below.id)
		SELECT id FROM below)`)
	if err != nil {
		return fmt.Errorf("finding the tasks under private goals: %w", err)
	}
	for _, item := range exposed {
		if err := tx.Update(item.privacyChange(c, true)); err != nil {
			return fmt.Errorf("making %s private: %w", item.ShortID, err)
		}
	}
	return nil
}

// markPrivateArrivals marks the imported items that are under a private one, in the file or in the store.
// It runs before they are written, so that none of their events may ever be shared.
func markPrivateArrivals(r store.Reader, arrivals []*Checked) error {
	private, err := store.All(r, store.Column[string], "SELECT id FROM items WHERE (private OR quarantined) AND private")
	if err != nil {
		return fmt.Errorf("listing the private goals: %w", err)
	}
	children := map[string][]*Checked{}
	for _, arrival := range arrivals {
		children[arrival.parent] = append(children[arrival.parent], arrival)
		if arrival.privacy.LocalOnly {
			private = append(private, arrival.id)
		}
	}
	for next := 0; next < len(private); next++ {
		for _, child := range children[private[next]] {
			if !child.privacy.LocalOnly {
				child.privacy.LocalOnly = true
				private = append(private, child.id)
			}
		}
	}
	return nil
}

// hidePrivatePast blanks what was written while an item was private, which making it public does not publish.
func hidePrivatePast(history []store.Event[Fields]) {
	wasPrivate := false
	for i, event := range slices.Backward(history) {
		if wasPrivate && !event.Shareable {
			all := event.Fields
			history[i].Fields = Fields{Status: all.Status, Private: all.Private, SHA: all.SHA, Reason: all.Reason}
		}
		if event.Fields.Private != nil {
			wasPrivate = !*event.Fields.Private
		}
	}
}
