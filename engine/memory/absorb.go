package memory

import (
	"context"
	"errors"
	"fmt"
	"time"

	"mesh/engine/caller"
	"mesh/engine/embed"
	"mesh/engine/internal/store"
)

// CopyAll copies in every memory of another store, ids and all. Their vectors follow later.
func CopyAll(tx *store.Tx, from store.Reader) error {
	if err := absorb(tx, from, ""); err != nil {
		return err
	}
	return errors.Join(tx.Copy(from, "relations", "", ""), tx.Copy(from, "anchors", "num", "NULL"), tx.Copy(from, "proposed", "", ""))
}

// absorb copies the memory with an id, or with none all of them.
func absorb(tx *store.Tx, from store.Reader, id string) error {
	last, err := store.Value[int64](tx, "SELECT seq FROM sqlite_sequence WHERE name = 'memories'")
	if err != nil {
		return err
	}
	if err := tx.Copy(from, "memories WHERE ? IN (id, '')", "num", fmt.Sprintf("row_number() OVER (ORDER BY num) + %d", last), id); err != nil {
		return err
	}
	if err := tx.Exec("UPDATE memories SET unfiled = FALSE WHERE num > ? AND unfiled", last); err != nil {
		return err
	}
	arrived, err := store.All(tx, scanMemory, selectMemory+"WHERE num > ?", last)
	for i := 0; i < len(arrived) && err == nil; i++ {
		err = errors.Join(rerank(tx, arrived[i]), index(tx, arrived[i])) // each store has its own terms
	}
	if err != nil {
		return err
	}
	return tx.Exec("INSERT INTO unembedded SELECT num FROM memories WHERE num > ?", last)
}

// MoveTo takes a memory and its history to another namespace's store. It is
// copied before it is erased, so that a crash leaves two of it and never none.
func (s *Store) MoveTo(ctx context.Context, c caller.Caller, ref Ref, target *Store) (Memory, error) {
	m, err := findOwn(s.db, c, ref.MemoryID, store.MinPrefix)
	if err != nil {
		return m, err
	}
	if m.SupersededBy != "" {
		return Memory{}, fmt.Errorf("memory %s was superseded: move %s instead", m.ID, m.SupersededBy)
	}
	err = target.db.Write(func(tx *store.Tx) error { return errors.Join(absorb(tx, s.db, m.ID), tx.CopyEvents(s.db, m.ID)) })
	if err == nil {
		err = s.db.Write(func(tx *store.Tx) error {
			now, err := find(tx, m.ID, store.MinPrefix)
			if err != nil {
				return err
			}
			return s.erase(tx, now, now.change(c, "moved"))
		})
	}
	if err != nil {
		return Memory{}, err
	}
	if _, err := target.fillSome(ctx, target.embedder.Embed, bestEffort); err != nil { // the vector comes later, and the checks again with it
		_ = target.recheck(m, func() ([]embed.Vector, error) { return nil, err }, time.Second)
	}
	return m.shownTo(c), s.db.Scrub()
}
