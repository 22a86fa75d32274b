package memory

import (
	"context"
	"fmt"
	"time"

	"mesh/engine/caller"
	"mesh/engine/embed"
	"mesh/engine/internal/store"
)

// CopyAll copies in every memory of another store, ids and all. Their vectors follow later.
func CopyAll(tx *store.Tx, from store.Reader) error {
	if err := copyMemories(tx, from, ""); err != nil {
		return err
	}
	if err := tx.Copy(from, "relations", "", ""); err != nil {
		return err
	}
	if err := tx.Copy(from, "memory_commits", "", ""); err != nil {
		return err
	}
	return tx.Copy(from, "proposed", "", "")
}

// copyMemories copies the memory with an id, or with none all of them. It takes every column that the table has.
func copyMemories(tx *store.Tx, from store.Reader, id string) error {
	last, err := store.Value[int64](tx, "SELECT seq FROM sqlite_sequence WHERE name = 'memories'")
	if err != nil {
		return err
	}
	nextNum := fmt.Sprintf("row_number() OVER (ORDER BY num) + %d", last)
	if err := tx.Copy(from, "memories WHERE ? IN (id, '')", "num", nextNum, id); err != nil {
		return err
	}
	if err := tx.Exec("UPDATE memories SET unfiled = FALSE WHERE num > ? AND unfiled", last); err != nil {
		return err
	}

	copied, err := queryMemories(tx, "WHERE num > ?", last)
	if err != nil {
		return err
	}
	for _, m := range copied {
		if err := indexAfresh(tx, m); err != nil { // each store has its own terms
			return err
		}
	}
	return tx.Exec("INSERT INTO unembedded SELECT num FROM memories WHERE num > ?", last)
}

// MoveTo takes a memory and its history to another namespace's store. It is
// copied before it is erased, so that a crash leaves two of it and never none.
func (s *Store) MoveTo(ctx context.Context, c caller.Caller, ref Ref, target *Store) (Memory, error) {
	m, err := findChangeable(s.db, c, ref.MemoryID, store.MinPrefix)
	if err != nil {
		return m, err
	}
	if m.IsRetired() {
		return Memory{}, fmt.Errorf("memory %s is retired: bring it back first, with `mesh update %.8s --restore`", m.ID, m.ID)
	}
	if m.SupersededBy != "" {
		return Memory{}, fmt.Errorf("memory %s was superseded: move %s instead", m.ID, m.SupersededBy)
	}

	err = target.db.Write(func(tx *store.Tx) error {
		if err := copyMemories(tx, s.db, m.ID); err != nil {
			return err
		}
		return tx.CopyEvents(s.db, m.ID)
	})
	if err != nil {
		return Memory{}, err
	}
	err = s.db.Write(func(tx *store.Tx) error {
		original, err := find(tx, m.ID, store.MinPrefix)
		if err != nil {
			return err
		}
		return s.erase(tx, original, original.change(c, "moved"))
	})
	if err != nil {
		return Memory{}, err
	}

	if _, err := target.fillBatch(ctx, target.embedder.Embed, bestEffort); err != nil {
		// Look for conflicts by keyword for now. The check runs again when the vector comes.
		noVectors := func() ([]embed.Vector, error) { return nil, err }
		_ = target.recheck(m, noVectors, time.Second)
	}
	return m.shownTo(c), s.db.Scrub()
}
