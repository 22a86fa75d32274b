package memory

import (
	"context"
	"errors"
	"slices"

	"mesh/engine/internal/store"
)

// errOvertaken means that another writer stored one of the staged memories first.
var errOvertaken = errors.New("overtaken")

// Write stores all of the arrivals, and what also writes, or nothing. The memories that are new to
// the store, which in a large import are nearly all, are made ready before other writers have to wait.
func (im *Import) Write(ctx context.Context, arrivals []*Checked, also func(*store.Tx) error) error {
	db := im.Store.db
	if err := avoidStoredIDs(db, arrivals); err != nil {
		return err
	}
	earlierRows, err := matchEarlier(db, arrivals)
	if err != nil {
		return err
	}
	for _, a := range arrivals {
		a.unfiled = im.By.Unfiled
	}
	for {
		fresh, rest, err := splitNew(db, arrivals)
		if err != nil {
			return err
		}
		err = db.WriteStaged([]string{"memories", "memory_index", "words"},
			func(tx *store.Tx) error { return stage(ctx, tx, fresh) },
			func(tx *store.Tx) error {
				if err := im.unstage(tx, fresh); err != nil {
					return err
				}
				if err := im.writeRest(ctx, tx, rest, arrivals); err != nil {
					return err
				}
				if err := earlierRows.Save(tx, im.By); err != nil {
					return err
				}
				return also(tx)
			})
		if !errors.Is(err, errOvertaken) {
			return err
		}
	}
}

// importBatch is how many arrivals one statement deals with.
const importBatch = 500

// splitNew parts the arrivals whose id and text are new, to the store and in the file, from those that need judging.
func splitNew(r store.Reader, arrivals []*Checked) (fresh, rest []*Checked, err error) {
	said := map[int64]bool{} // by fingerprint
	for batch := range slices.Chunk(arrivals, importBatch) {
		var ids, foldedIDs []string
		var prints []int64
		for _, a := range batch {
			ids = append(ids, a.id)
			foldedIDs = append(foldedIDs, a.foldedID())
			prints = append(prints, fingerprint(r, a.Content()))
		}
		knownIDs, err := store.All(r, store.Column[string],
			"SELECT DISTINCT entity FROM events WHERE entity IN (SELECT value FROM json_each(?))", store.List(slices.Concat(ids, foldedIDs)))
		if err != nil {
			return nil, nil, err
		}
		knownPrints, err := store.All(r, store.Column[int64],
			"SELECT fingerprint FROM memories WHERE fingerprint IN (SELECT value FROM json_each(?))", store.List(prints))
		if err != nil {
			return nil, nil, err
		}
		for _, known := range knownPrints {
			said[known] = true
		}

		for i, a := range batch {
			if said[prints[i]] || slices.Contains(knownIDs, ids[i]) || slices.Contains(knownIDs, foldedIDs[i]) {
				rest = append(rest, a)
			} else {
				fresh = append(fresh, a)
			}
			said[prints[i]] = true
		}
	}
	return fresh, rest, nil
}

// stage writes new arrivals to the temporary tables.
func stage(ctx context.Context, tx *store.Tx, fresh []*Checked) error {
	for _, a := range fresh {
		if err := ctx.Err(); err != nil {
			return err
		}
		m, err := a.create(tx)
		if err != nil {
			return err
		}
		if err := index(tx, m); err != nil {
			return err
		}
	}
	return nil
}

// unstage moves the staged memories into the store, under the next numbers.
func (im *Import) unstage(tx *store.Tx, fresh []*Checked) error {
	_, taken, err := splitNew(tx, fresh)
	if err != nil {
		return err
	}
	if len(taken) > 0 {
		return errOvertaken
	}
	for _, a := range fresh {
		im.Count(store.Added, a.privacy)
	}

	last, err := store.Value[int64](tx, "SELECT seq FROM main.sqlite_sequence WHERE name = 'memories'")
	if err != nil {
		return err
	}
	if err := tx.TakeStaged("memories", "num", last); err != nil {
		return err
	}
	if err := tx.LogStaged(); err != nil {
		return err
	}
	err = tx.Exec(`INSERT INTO unembedded SELECT num FROM memories WHERE num > ?;
		INSERT INTO words (term, initial, word) SELECT term, initial, word FROM staged_words WHERE term NOT IN (SELECT term FROM words)`, last)
	if err != nil {
		return err
	}
	return tx.TakeStaged("memory_index", "rowid", last<<lengthBits)
}
