package task

import (
	"fmt"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/internal/erasure"
	"mesh/engine/internal/store"
)

// Forgotten is the outcome of forgetting an item.
type Forgotten struct {
	Status   string   `json:"status"`
	ID       string   `json:"id"`
	ShortID  string   `json:"short_id"`
	Warnings []string `json:"warnings,omitempty"`
}

// minForgetPrefix is longer than other prefixes of an id, because forgetting cannot be undone.
const minForgetPrefix = 8

// Forget erases an item's text everywhere in the store, and leaves a tombstone. The tasks under it stay, without a parent.
func (l *Ledger) Forget(c caller.Caller, name string) (Forgotten, error) {
	var item Item
	err := l.db.Write(func(tx *store.Tx) (err error) {
		item, err = findToForget(tx, c, name)
		if err != nil {
			return err
		}
		return erase(tx, c, item)
	})
	if err != nil {
		return Forgotten{}, err
	}
	out := Forgotten{Status: "deleted", ID: item.ID, ShortID: item.ShortID}
	if err := l.db.Scrub(); err != nil {
		out.Warnings = append(out.Warnings, "a copy may remain: "+err.Error())
	}
	return out, nil
}

// ToForget returns the item that Forget would erase, so that a person can be asked first.
func (l *Ledger) ToForget(c caller.Caller, name string) (Item, error) {
	item, err := findToForget(l.db, c, name)
	return item.shownTo(c), err
}

func findToForget(r store.Reader, c caller.Caller, name string) (Item, error) {
	if c.IsAgent() {
		return Item{}, caller.Refuse("only a person can erase a task: cancel it, or ask them to run `mesh task forget %.40s`", name)
	}
	item, err := find(r, name)
	if err != nil {
		return Item{}, err
	}
	name = strings.TrimSpace(name)
	if !strings.Contains(name, "-") && len(name) < minForgetPrefix {
		return Item{}, fmt.Errorf("id %q is too short: give a name such as task-3, or %d or more characters of the id", name, minForgetPrefix)
	}
	return item, nil
}

func erase(tx *store.Tx, c caller.Caller, item Item) error {
	text, err := erasure.Read(tx, item.ID, item.Title)
	if err != nil {
		return err
	}
	if err := text.DropQuotes(tx); err != nil {
		return err
	}
	if err := detachChildren(tx, c, item); err != nil {
		return fmt.Errorf("taking the tasks out of %s: %w", item.ShortID, err)
	}
	if err := dropRows(tx, c, item, "links", "item = ?1"); err != nil {
		return fmt.Errorf("removing the commit links of %s: %w", item.ShortID, err)
	}
	if err := dropRows(tx, c, item, "dependencies", "item = ?1 OR needs = ?1"); err != nil {
		return fmt.Errorf("removing the dependencies of %s: %w", item.ShortID, err)
	}
	if err := tx.Exec("DELETE FROM spans WHERE item = ?", item.ID); err != nil {
		return fmt.Errorf("removing the claims on %s: %w", item.ShortID, err)
	}
	if err := tx.Erase(item.change(c, "forgotten")); err != nil {
		return fmt.Errorf("erasing %s: %w", item.ShortID, err)
	}
	return nil
}

func detachChildren(tx *store.Tx, c caller.Caller, parent Item) error {
	children, err := store.All(tx, scanItem, selectItem+"WHERE parent_id != '' AND parent_id = ?", parent.ID)
	if err != nil {
		return err
	}
	for _, child := range children {
		change := child.change(c, "updated")
		change.Set("parent_id", "")
		if err := tx.Update(change); err != nil {
			return err
		}
	}
	return nil
}

// dropRows removes the links or dependencies that meet a condition on the item in ?1.
// Each gets an event of its own, which may be shared if the item that owns the row may be.
func dropRows(tx *store.Tx, c caller.Caller, item Item, table, condition string) error {
	scan := func(row store.Row) (*store.Change, error) {
		change := &store.Change{Table: table, Type: "dropped", By: c, At: store.Now()}
		err := row.Scan(&change.ID, &change.Shareable)
		return change, err
	}
	const shareable = "EXISTS (SELECT 1 FROM items WHERE items.id = item AND NOT private AND NOT quarantined)"
	changes, err := store.All(tx, scan, "SELECT id, "+shareable+" FROM "+table+" WHERE "+condition, item.ID)
	if err != nil {
		return err
	}
	for _, change := range changes {
		if err := tx.Erase(change); err != nil {
			return err
		}
	}
	return nil
}
