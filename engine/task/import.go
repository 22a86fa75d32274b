package task

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Import brings arrivals into a ledger.
type Import struct {
	store.Counts
	Ledger    *Ledger
	By        caller.Caller
	Overwrite bool
}

// Write stores the arrivals, and then their dependencies.
func (im *Import) Write(ctx context.Context, tx *store.Tx, arrivals []*Checked) error {
	if err := markPrivateArrivals(tx, arrivals); err != nil {
		return err
	}
	parents := map[string]string{}
	for _, a := range arrivals {
		parents[a.id] = a.parent
	}
	for _, a := range arrivals {
		above := a.parent
		for hops := 0; above != "" && above != a.id && hops < len(parents); hops++ {
			above = parents[above]
		}
		if _, arrives := parents[a.parent]; !arrives || above == a.id { // left out of the file, or its own ancestor
			a.parent, parents[a.id] = "", ""
		}
		if err := cmp.Or(ctx.Err(), im.take(tx, a)); err != nil {
			return err
		}
	}
	for _, a := range arrivals {
		if len(a.needs) > 0 {
			if err := a.depend(tx); err != nil {
				return err
			}
		}
	}
	return InheritPrivacy(tx, im.By) // a goal may have been overwritten by a private one
}

// Preview counts what Write would do, and writes nothing.
func (im *Import) Preview(arrivals []*Checked) error {
	if err := markPrivateArrivals(im.Ledger.db, arrivals); err != nil {
		return err
	}
	for _, a := range arrivals {
		fate, _, err := im.judge(im.Ledger.db, a)
		if err != nil {
			return err
		}
		im.Count(fate, a.privacy)
	}
	return nil
}

func itemByID(r store.Reader, id string) (Item, bool, error) {
	return store.First(r, scanItem, selectItem+"WHERE id = ?", id)
}

func (im *Import) judge(r store.Reader, a *Checked) (store.Fate, Item, error) {
	if known, err := store.HasHistory(r, a.id); err != nil || !known {
		return store.Added, Item{}, err
	}
	old, found, err := itemByID(r, a.id)
	switch probe := old; {
	case !found:
		return store.Forgotten, old, err
	case im.Overwrite && !old.LocalOnly && !a.latest().changeTo(&probe).Empty():
		return store.Overwritten, old, nil
	}
	return store.Present, old, nil
}

func (im *Import) take(tx *store.Tx, a *Checked) error {
	fate, old, err := im.judge(tx, a)
	im.Count(fate, a.privacy)
	switch {
	case err != nil || fate > store.Overwritten:
		return err
	case fate == store.Added:
		return a.create(tx)
	}
	item, v := old, a.latest()
	item.LocalOnly, item.Quarantined = a.privacy.LocalOnly, old.Quarantined || a.privacy.Quarantined
	if v.status != Done || old.Status == Done {
		v.by, v.at = im.By, store.Now()
	}
	change := v.changeTo(&item)
	change.SetIfChanged("private", old.LocalOnly, item.LocalOnly)
	change.SetIfChanged("quarantined", old.Quarantined, item.Quarantined)
	if item.Status != old.Status {
		err = tx.Exec("UPDATE spans SET ended_at = ? WHERE item = ? AND ended_at IS NULL", store.Now(), item.ID)
	}
	return errors.Join(err, tx.Update(change))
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
	change.SetIfChanged("parent_id", "", a.parent)
	change.SetIfChanged("started_at", store.Time(0), a.startedAt)
	change.SetIfChanged("private", false, item.LocalOnly)
	change.SetIfChanged("quarantined", false, item.Quarantined)
	change.Local("short", short)
	change.Local("author", change.By.Author())
	change.Local("created_at", change.At)
	err = tx.Create(change)
	for _, v := range a.versions[1:] {
		if change := v.changeTo(&item); err == nil && (v.what != "" || !change.Empty()) {
			err = tx.Update(change)
		}
	}
	for _, link := range a.links {
		err = errors.Join(err, setLink(tx, a.latest().by, a.id, link.SHA, link.Reason))
	}
	return err
}

// depend adds the dependencies that this ledger has never had, but for those that lead nowhere or in a circle.
func (a *Checked) depend(tx *store.Tx) error {
	item, found, err := itemByID(tx, a.id)
	if err != nil || !found {
		return err
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(a.needs))) {
		needed, found, err := itemByID(tx, id)
		known, knownErr := store.HasHistory(tx, pairID(a.id, id))
		if err = errors.Join(err, knownErr); err == nil && found && !known && refuseCycle(tx, item, needed) == nil {
			err = setDependency(tx, a.versions[0].by, item, id, false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
