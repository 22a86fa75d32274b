package memory

import (
	"fmt"
	"slices"

	"mesh/engine/internal/store"
)

// Reindex makes anew all that holds a term, after the store's codec has changed.
func Reindex(tx *store.Tx) error {
	if err := rekeyGaps(tx); err != nil {
		return fmt.Errorf("rewriting the unanswered questions: %w", err)
	}
	// Secure deletion is slow row by row, and the rebuild leaves nothing of the old index.
	err := tx.Exec(`DELETE FROM words;
		INSERT INTO memory_index (memory_index, rank) VALUES ('secure-delete', 0);
		DELETE FROM memory_index;
		INSERT INTO memory_index (memory_index) VALUES ('rebuild');
		INSERT INTO memory_index (memory_index, rank) VALUES ('secure-delete', 1)`)
	if err != nil {
		return err
	}

	var last int64
	for {
		batch, err := queryMemories(tx, "WHERE num > ? ORDER BY num LIMIT 500", last)
		if err != nil || len(batch) == 0 {
			return err
		}
		for _, m := range batch {
			if err := indexAfresh(tx, m); err != nil {
				return err
			}
			last = m.num
		}
	}
}

// reindexSome is unindex and index for many memories.
// Secure deletion is slow row by row, and a rebuild leaves as little of the old index.
func reindexSome(tx *store.Tx, nums []int64) error {
	if len(nums) == 0 {
		return nil
	}
	err := tx.Exec(`INSERT INTO memory_index (memory_index, rank) VALUES ('secure-delete', 0);
		DELETE FROM memory_index WHERE rowid >> ? IN (SELECT value FROM json_each(?))`, lengthBits, store.List(nums))
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(nums, importBatch) {
		memories, err := queryMemories(tx, "WHERE num IN (SELECT value FROM json_each(?))", store.List(batch))
		if err != nil {
			return err
		}
		for _, m := range memories {
			if err := index(tx, m); err != nil {
				return err
			}
		}
	}
	return tx.Exec(`INSERT INTO memory_index (memory_index) VALUES ('rebuild');
		INSERT INTO memory_index (memory_index, rank) VALUES ('secure-delete', 1);
		UPDATE tallies SET n = n + 1 WHERE name = 'unindexed';
		DELETE FROM words WHERE NOT EXISTS (SELECT 1 FROM memory_postings WHERE term = substr(words.term, 1, instr(words.term, ' ') - 1))`)
}

// rekeyGaps gives the unanswered questions their new fingerprints. One that was asked only once has no text to make it from.
func rekeyGaps(tx *store.Tx) error {
	if err := tx.Exec("DELETE FROM gaps WHERE query IS NULL"); err != nil {
		return err
	}
	questions := map[int64]string{}
	err := store.Each(tx, func(row store.Row) error {
		var key int64
		var question string
		err := row.Scan(&key, store.Text(&question))
		questions[key] = question
		return err
	}, "SELECT fingerprint, query FROM gaps")
	if err != nil {
		return err
	}
	for key, question := range questions {
		if err := tx.Exec("UPDATE OR REPLACE gaps SET fingerprint = ? WHERE fingerprint = ?", gapKey(tx, question), key); err != nil {
			return err
		}
	}
	return nil
}
