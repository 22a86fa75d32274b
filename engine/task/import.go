package task

import (
	"context"
	"fmt"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Import brings checked records, called arrivals here, into a ledger.
type Import struct {
	store.Counts
	Ledger    *Ledger
	By        caller.Caller
	Overwrite bool

	// Unlinked lists the arrivals with a parent or a dependency that is missing, or would close a cycle.
	Unlinked []*Checked
}

// Write stores the arrivals, and then their dependencies.
func (im *Import) Write(ctx context.Context, tx *store.Tx, arrivals []*Checked) error {
	plan, err := im.plan(tx, arrivals)
	if err != nil {
		return err
	}
	for i, a := range arrivals {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := im.writeItem(tx, a, plan.fates[i]); err != nil {
			return fmt.Errorf("storing a task: %w", err)
		}
	}
	for _, e := range plan.dependencies {
		if err := plan.rows[e.item].depend(tx, e.needs); err != nil {
			return fmt.Errorf("storing a dependency: %w", err)
		}
	}
	if err := plan.heirs.Save(tx, im.By); err != nil {
		return err
	}
	return InheritPrivacy(tx, im.By) // a goal may have been overwritten by a private one
}

// Preview counts what Write would do, and writes nothing.
func (im *Import) Preview(arrivals []*Checked) error {
	_, err := im.plan(im.Ledger.db, arrivals)
	return err
}

func itemByID(r store.Reader, id string) (Item, bool, error) {
	return store.First(r, scanItem, selectItem+"WHERE id = ?", id)
}

// fateOf decides what the import does with an arrival.
func (im *Import) fateOf(r store.Reader, a *Checked) (store.Fate, error) {
	known, err := store.HasHistory(r, a.id)
	if err != nil || !known {
		return store.Added, err
	}
	old, found, err := itemByID(r, a.id)
	if err != nil || !found {
		return store.Forgotten, err
	}
	if old.LocalOnly {
		return store.Present, nil
	}
	if im.Overwrite && !a.latest().changeTo(&old).Empty() {
		return store.Overwritten, nil
	}
	if !a.privacy.LocalOnly {
		return store.Present, nil
	}
	madePublic, err := store.WasEverPrivate(r, a.id)
	if err != nil || madePublic {
		return store.Present, err
	}
	return store.Corrected, nil
}

func (im *Import) writeItem(tx *store.Tx, a *Checked, fate store.Fate) error {
	switch fate {
	case store.Added:
		return a.create(tx)
	case store.Present, store.Forgotten:
		return nil
	}
	old, _, err := itemByID(tx, a.id)
	if err != nil {
		return err
	}
	if fate == store.Corrected {
		return tx.Update(old.privacyChange(im.By, true))
	}
	return im.overwrite(tx, a, old)
}

func (im *Import) overwrite(tx *store.Tx, a *Checked, old Item) error {
	item := old
	item.LocalOnly = a.privacy.LocalOnly
	item.Quarantined = old.Quarantined || a.privacy.Quarantined

	// Only a completion keeps the author and the time that the record gives.
	v := a.latest()
	if v.status != Done || old.Status == Done {
		v.by = im.By
		v.at = store.Now()
	}
	if err := im.addNewNotes(tx, a, &item); err != nil {
		return fmt.Errorf("adding the notes: %w", err)
	}
	change := v.changeTo(&item)
	if a.editedBy != "" { // a task goes on naming such an editor, whoever changes it afterwards
		change.SetIfChanged("edited_by", old.EditedBy, a.editedBy)
	}
	change.SetIfChanged("private", old.LocalOnly, item.LocalOnly)
	change.SetIfChanged("quarantined", old.Quarantined, item.Quarantined)
	if item.Status != old.Status {
		err := tx.Exec("UPDATE spans SET ended_at = ? WHERE item = ? AND ended_at IS NULL", store.Now(), item.ID)
		if err != nil {
			return err
		}
	}
	return tx.Update(change)
}

// addNewNotes adds the notes in a record's history that the item's lacks. They may hold the rest of a long text.
func (im *Import) addNewNotes(tx *store.Tx, a *Checked, item *Item) error {
	history, err := store.Events[Fields](tx, "entity = ?", item.ID)
	if err != nil {
		return err
	}
	known := map[string]bool{"": true}
	for _, event := range history {
		known[event.Fields.Note] = true
	}
	for _, v := range a.versions[:len(a.versions)-1] {
		if known[v.note.String()] {
			continue
		}
		known[v.note.String()] = true
		item.Note = v.note.String()
		change := item.change(im.By, "updated")
		change.Text("note", v.note)
		if err := tx.Update(change); err != nil {
			return err
		}
	}
	return nil
}

// create keeps the item's number if no item here ever had it or a later one.
func (a *Checked) create(tx *store.Tx) error {
	short, err := store.Value[int](tx, "UPDATE tallies SET n = max(n + 1, ?) WHERE name = ? RETURNING n", a.short, a.kind)
	if err != nil {
		return err
	}
	item := Item{ID: a.id, Status: Todo, Priority: Medium, Privacy: a.privacy}
	change := a.versions[0].changeTo(&item)
	change.Set("kind", a.kind)
	change.SetIfChanged("edited_by", "", a.editedBy)
	change.SetIfChanged("parent_id", "", a.parent)
	change.SetIfChanged("started_at", store.Time(0), a.startedAt)
	change.SetIfChanged("private", false, item.LocalOnly)
	change.SetIfChanged("quarantined", false, item.Quarantined)
	change.Local("short", short)
	change.Local("author", change.By.Author())
	change.Local("created_at", change.At)
	if err := tx.Create(change); err != nil {
		return err
	}

	for _, v := range a.versions[1:] {
		change := v.changeTo(&item)
		if v.event == "" && change.Empty() {
			continue // the history already led to the final state
		}
		if err := tx.Update(change); err != nil {
			return err
		}
	}
	for _, link := range a.links {
		if err := setLink(tx, a.latest().by, a.id, link.SHA, link.Reason); err != nil {
			return err
		}
	}
	return nil
}

func (a *Checked) depend(tx *store.Tx, needs string) error {
	// The stored row says whether the event may be shared.
	item := Item{ID: a.id}
	scanPrivacy := func(row store.Row) error { return row.Scan(&item.LocalOnly, &item.Quarantined) }
	if err := store.Each(tx, scanPrivacy, "SELECT private, quarantined FROM items WHERE id = ?", a.id); err != nil {
		return err
	}
	return setDependency(tx, a.versions[0].by, item, needs, false)
}
