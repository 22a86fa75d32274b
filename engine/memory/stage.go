package memory

import (
	"cmp"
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
	if err := standApartFromStored(db, arrivals); err != nil {
		return err
	}
	heirs, err := matchEarlier(db, arrivals)
	if err != nil {
		return err
	}
	for _, a := range arrivals {
		a.unfiled = im.By.Unfiled
	}
	for {
		fresh, rest, err := sift(db, arrivals)
		if err != nil {
			return err
		}
		err = db.WriteStaged([]string{"memories", "memory_index", "words"},
			func(tx *store.Tx) error { return stage(ctx, tx, fresh) },
			func(tx *store.Tx) error {
				if err := im.unstage(tx, fresh); err != nil {
					return err
				}
				if err := im.settle(ctx, tx, rest, arrivals); err != nil {
					return err
				}
				if err := heirs.Save(tx, im.By); err != nil {
					return err
				}
				return also(tx)
			})
		if !errors.Is(err, errOvertaken) {
			return err
		}
	}
}

// piece is how many arrivals one statement deals with.
const piece = 500

// sift parts the arrivals whose id and text are new, to the store and in the file, from those that need judging.
func sift(r store.Reader, arrivals []*Checked) (fresh, rest []*Checked, err error) {
	said := map[int64]bool{}
	for some := range slices.Chunk(arrivals, piece) {
		var ids []string
		var prints []int64
		for _, a := range some {
			ids, prints = append(ids, a.id, a.foldedID()), append(prints, fingerprint(r, a.Content()))
		}
		known, idErr := store.All(r, store.Column[string], "SELECT DISTINCT entity FROM events WHERE entity IN (SELECT value FROM json_each(?))", store.List(ids))
		stored, err := store.All(r, store.Column[int64], "SELECT fingerprint FROM memories WHERE fingerprint IN (SELECT value FROM json_each(?))", store.List(prints))
		if err := errors.Join(idErr, err); err != nil {
			return nil, nil, err
		}
		for _, text := range stored {
			said[text] = true
		}
		for i, a := range some {
			if said[prints[i]] || slices.Contains(known, a.id) || slices.Contains(known, ids[2*i+1]) {
				rest = append(rest, a)
			} else {
				fresh = append(fresh, a)
			}
			said[prints[i]] = true
		}
	}
	return fresh, rest, nil
}

func stage(ctx context.Context, tx *store.Tx, fresh []*Checked) error {
	for _, a := range fresh {
		m, err := a.create(tx)
		if err == nil {
			err = index(tx, m)
		}
		if err := errors.Join(ctx.Err(), err); err != nil {
			return err
		}
	}
	return nil
}

// unstage moves the staged memories into the store, under the next numbers.
func (im *Import) unstage(tx *store.Tx, fresh []*Checked) error {
	if _, taken, err := sift(tx, fresh); err != nil || len(taken) > 0 {
		return cmp.Or(err, errOvertaken)
	}
	for _, a := range fresh {
		im.Count(store.Added, a.privacy)
	}
	last, err := store.Value[int64](tx, "SELECT seq FROM main.sqlite_sequence WHERE name = 'memories'")
	if err == nil {
		err = tx.TakeStaged("memories", "num", last)
	}
	if err == nil {
		err = tx.LogStaged()
	}
	if err == nil {
		err = tx.Exec(`INSERT INTO unembedded SELECT num FROM memories WHERE num > ?;
			INSERT INTO words (term, initial, word) SELECT term, initial, word FROM staged_words WHERE term NOT IN (SELECT term FROM words)`, last)
	}
	if err != nil {
		return err
	}
	return tx.TakeStaged("memory_index", "rowid", last<<lengthBits)
}

// reindexSome is unindex and index for many memories. Secure deletion is slow row by row, and a rebuild leaves as little of the old index.
func reindexSome(tx *store.Tx, nums []int64) error {
	if len(nums) == 0 {
		return nil
	}
	err := tx.Exec(`INSERT INTO memory_index (memory_index, rank) VALUES ('secure-delete', 0);
		DELETE FROM memory_index WHERE rowid >> ? IN (SELECT value FROM json_each(?))`, lengthBits, store.List(nums))
	for some := range slices.Chunk(nums, piece) {
		memories, readErr := store.All(tx, scanMemory, selectMemory+"WHERE num IN (SELECT value FROM json_each(?))", store.List(some))
		err = cmp.Or(err, readErr)
		for i := 0; i < len(memories) && err == nil; i++ {
			err = index(tx, memories[i])
		}
	}
	if err != nil {
		return err
	}
	return tx.Exec(`INSERT INTO memory_index (memory_index) VALUES ('rebuild');
		INSERT INTO memory_index (memory_index, rank) VALUES ('secure-delete', 1);
		UPDATE tallies SET n = n + 1 WHERE name = 'unindexed';
		DELETE FROM words WHERE NOT EXISTS (SELECT 1 FROM memory_postings WHERE term = substr(words.term, 1, instr(words.term, ' ') - 1))`)
}
