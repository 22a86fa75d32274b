package memory

import (
	"cmp"
	"context"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/standing"
	"mesh/engine/truth"
)

// Import brings checked records, called arrivals here, into a store.
type Import struct {
	store.Counts
	Store     *Store
	By        caller.Caller
	Overwrite bool

	twins    map[string]string // for an arrival that repeats a stored memory, that memory's id
	outdated []int64           // the overwritten memories whose keywords are still the old ones
}

// writeRest takes the arrivals that were not staged, and then links all that are superseded.
func (im *Import) writeRest(ctx context.Context, tx *store.Tx, rest, all []*Checked) error {
	im.twins = map[string]string{}
	for batch := range slices.Chunk(rest, importBatch) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := im.take(tx, batch); err != nil {
			return err
		}
	}
	if err := reindexSome(tx, im.outdated); err != nil {
		return err
	}
	for _, a := range all {
		if a.latest().SupersededBy == "" {
			continue
		}
		if err := im.link(tx, a); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// Preview counts what Write would do, and writes nothing.
func (im *Import) Preview(arrivals []*Checked) error {
	if err := avoidStoredIDs(im.Store.db, arrivals); err != nil {
		return err
	}
	if _, err := matchEarlier(im.Store.db, arrivals); err != nil {
		return err
	}
	type statement struct {
		fingerprint int64
		store.Privacy
	}
	seen := map[statement][]string{}
	for _, a := range arrivals {
		fate, _, err := im.judge(im.Store.db, a)
		if err != nil {
			return err
		}
		if fate == store.Added && a.latest().SupersededBy == "" {
			said := statement{fingerprint(im.Store.db, a.Content()), a.privacy}
			if slices.ContainsFunc(seen[said], func(text string) bool { return SaySame(text, a.Content()) }) {
				fate = store.Present
			} else {
				seen[said] = append(seen[said], a.Content())
			}
		}
		im.Count(fate, a.privacy)
	}
	return nil
}

// foldedID is the entity under which an arrival is noted as repeating another memory, so that it stays away when that one is forgotten.
func (a *Checked) foldedID() string { return relationID(a.id, "folded") }

// judge decides an arrival's fate, and returns the stored memory that it meets, if any.
func (im *Import) judge(r store.Reader, a *Checked) (store.Fate, Memory, error) {
	known, err := store.Value[string](r, "SELECT entity FROM events WHERE entity IN (?, ?) LIMIT 1", a.id, a.foldedID())
	if err != nil {
		return 0, Memory{}, err
	}
	if known == a.id {
		return im.judgeKnown(r, a)
	}
	if a.latest().SupersededBy == "" {
		twin, found, err := findDuplicate(r, a.Content(), a.privacy)
		if err != nil || found {
			return store.Present, twin, err
		}
	}
	if known != "" {
		return store.Forgotten, Memory{}, nil
	}
	return store.Added, Memory{}, nil
}

// judgeKnown is judge for an arrival whose id the store has had.
func (im *Import) judgeKnown(r store.Reader, a *Checked) (store.Fate, Memory, error) {
	old, found, err := stored(r, a.id)
	if err != nil || !found {
		return store.Forgotten, old, err
	}
	probe := old
	if im.Overwrite && !old.LocalOnly && !a.over(&probe).Empty() {
		return store.Overwritten, old, nil
	}
	correction, err := im.correction(r, a, old)
	if err != nil || correction.Empty() {
		return store.Present, old, err
	}
	return store.Corrected, old, nil
}

// take writes a batch. It indexes after it has written all the rows, because FTS5 flushes whenever another table's trigger runs.
func (im *Import) take(tx *store.Tx, arrivals []*Checked) error {
	var added []Memory
	for _, a := range arrivals {
		fate, m, err := im.judge(tx, a)
		if err != nil {
			return err
		}
		switch {
		case fate == store.Added:
			m, err = a.create(tx)
			added = append(added, m)
		case fate == store.Corrected:
			err = im.correct(tx, a, m)
		case fate == store.Overwritten:
			err = im.overwrite(tx, a, m)
		case fate == store.Present && m.ID != a.id:
			err = im.fold(tx, a, m)
		}
		if err != nil {
			return err
		}
		im.Count(fate, a.privacy)
	}

	var nums []int64
	for _, m := range added {
		if err := index(tx, m); err != nil {
			return err
		}
		nums = append(nums, m.num)
	}
	return tx.Exec("INSERT INTO unembedded SELECT value FROM json_each(?)", store.List(nums))
}

// create inserts the arrival's first version and replays the others, so that it keeps its history.
func (a *Checked) create(tx *store.Tx) (Memory, error) {
	m := Memory{ID: a.id, Privacy: a.privacy, Repeats: a.repeats, confidence: fullConfidence, confirmedAt: a.confirmedAt}
	if err := tx.Create(a.creation(tx, &m)); err != nil {
		return m, err
	}
	for _, v := range a.versions[1:] {
		change := a.changeTo(&v, &m)
		if v.eventType == "" && change.Empty() {
			continue
		}
		addDerived(tx, change, m)
		if err := tx.Update(change); err != nil {
			return m, err
		}
	}

	num, err := store.Value[int64](tx, "SELECT num FROM memories WHERE id = ?", m.ID)
	m.num = num
	return m, err
}

// creation is the change that inserts the arrival's first version. It makes m that version.
func (a *Checked) creation(r store.Reader, m *Memory) *store.Change {
	change := a.changeTo(&a.versions[0], m)
	addDerived(r, change, *m)
	change.Local("author", change.By.Author())
	change.Local("created_at", change.At)
	change.Local("unfiled", a.unfiled)
	if a.confirmedAt == change.At {
		change.Local("confirmed_at", change.At)
	} else {
		change.Set("confirmed_at", a.confirmedAt)
	}
	change.TextIfAny("branch", a.branch)
	standing.Import(change, a.landing, a.work)
	change.TextIfAny("anchors", a.anchors)
	change.SetIfChanged("repeats", 0, a.repeats)
	change.SetIfChanged("private", false, m.LocalOnly)
	change.SetIfChanged("quarantined", false, m.Quarantined)
	return change
}

// addDerived does the work of updateDerived within a change, which saves a statement for each arrival.
func addDerived(r store.Reader, change *store.Change, m Memory) {
	change.Local("fingerprint", fingerprint(r, m.Content))
	change.Local("standing", m.standing())
	change.Local("warmth", m.warmth())
}

// over is the change that overwrites m. One that is superseded here stays so.
func (a *Checked) over(m *Memory) *store.Change {
	v := *a.latest()
	v.SupersededBy = cmp.Or(m.SupersededBy, v.SupersededBy)
	return a.changeTo(&v, m)
}

func (im *Import) overwrite(tx *store.Tx, a *Checked, old Memory) error {
	m := old
	m.LocalOnly = a.privacy.LocalOnly
	m.Quarantined = old.Quarantined || a.privacy.Quarantined

	change := a.over(&m)
	change.Type = "updated"
	change.By = im.By
	change.At = store.Now()
	change.SetIfChanged("private", old.LocalOnly, m.LocalOnly)
	change.SetIfChanged("quarantined", old.Quarantined, m.Quarantined)
	change.Local("verified", false)
	return im.change(tx, old, change)
}

// change applies a change to a stored memory, and drops what was derived from its old text.
func (im *Import) change(tx *store.Tx, old Memory, change *store.Change) error {
	m, err := im.save(tx, old, change)
	if err != nil || m.Content == old.Content {
		return err
	}
	if err := im.Store.putOrAwaitVectors(tx, m.num, nil); err != nil {
		return err
	}
	if err := unrelate(tx, im.By, m, false); err != nil {
		return err
	}
	return truth.Reset(tx, m.ID)
}

// save indexes the first few changes one by one. Many are quicker to index together.
func (im *Import) save(tx *store.Tx, old Memory, change *store.Change) (Memory, error) {
	if im.Overwritten+im.Corrected < importBatch {
		return save(tx, old, change)
	}
	im.outdated = append(im.outdated, old.num)
	if err := tx.Update(change); err != nil {
		return old, err
	}
	return reread(tx, old.ID)
}

// fold notes that an arrival repeats a stored memory.
func (im *Import) fold(tx *store.Tx, a *Checked, twin Memory) error {
	im.twins[a.id] = twin.ID
	noted, err := store.HasHistory(tx, a.foldedID())
	if err != nil || noted {
		return err
	}
	return tx.Update(&store.Change{Table: "imports", ID: a.foldedID(), Type: "folded", By: im.By, At: store.Now()})
}

// link records a supersession as a settled conflict, so that it can be undone like any other.
func (im *Import) link(tx *store.Tx, a *Checked) error {
	successorID := a.latest().SupersededBy
	old, found, err := store.First(tx, scanMemory, selectMemory+"WHERE id = ? AND superseded_by = ?", a.id, successorID)
	if err != nil || !found {
		return err
	}
	if twin, folded := im.twins[successorID]; folded && twin != old.ID {
		successorID = twin
		change := old.change(im.By, "superseded")
		change.Set("superseded_by", successorID)
		if err := tx.Update(change); err != nil {
			return err
		}
	}

	successor, found, err := stored(tx, successorID)
	if err != nil || !found {
		return err
	}
	id := relationID(old.ID, successorID)
	linked, err := store.HasHistory(tx, id)
	if err != nil || linked {
		return err
	}
	change := relationChange(store.ImportedAuthor(successor.SourceAgent), store.Created, id, old.Shareable() && successor.Shareable())
	change.At = successor.CreatedAt
	change.Set("kind", conflict)
	change.Set("older", old.ID)
	change.Set("newer", successorID)
	change.Set("resolution", KeepNew)
	return tx.Create(change)
}
