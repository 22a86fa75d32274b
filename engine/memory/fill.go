package memory

import (
	"cmp"
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"mesh/engine/embed"
	"mesh/engine/internal/store"
	"mesh/engine/rank"
)

// Unembedded counts the memories that wait for a vector.
func (s *Store) Unembedded() (int, error) {
	return store.Value[int](s.db, "SELECT count(*) FROM unembedded")
}

const fillBatch, fillWait = 32, 5 * time.Second

// FillVectors embeds every memory that was stored without the model, or under another.
// progress, if not nil, hears of each batch.
func (s *Store) FillVectors(ctx context.Context, progress func(filled int)) error {
	foreign, err := store.All(s.db, store.Column[int64], "SELECT chunk FROM vector_chunks WHERE model != ?", s.vectors.model)
	if err == nil && len(foreign) > 0 {
		err = s.db.Write(func(tx *store.Tx) (err error) {
			for _, chunk := range foreign {
				err = errors.Join(err, requeue(tx, chunk))
			}
			return err
		})
	}
	if err != nil {
		return err
	}
	if progress == nil {
		progress = func(int) {}
	}
	filled, err := s.fillSome(ctx, s.embedder.EmbedBackground, fillWait) // usually that is all
	if progress(filled); err != nil || filled == 0 {
		return err
	}
	return s.fillAll(ctx, progress)
}

// fillAll checks each batch while the model works on the next.
func (s *Store) fillAll(ctx context.Context, progress func(filled int)) error {
	var checking errgroup.Group
	for {
		batch, vectors, err := s.embedSome(ctx, s.embedder.EmbedBackground)
		if err = cmp.Or(checking.Wait(), err); err == nil && len(batch) > 0 {
			err = s.keepVectors(batch, vectors, fillWait)
		}
		if err != nil || len(batch) == 0 {
			return err
		}
		checking.Go(func() error { return s.recheckAll(batch, vectors, exactInBulk, fillWait) })
		progress(len(batch))
	}
}

type embedFunc func(context.Context, string) ([]embed.Vector, error)

// fillSome fills one batch, and returns its size.
func (s *Store) fillSome(ctx context.Context, embedText embedFunc, wait time.Duration) (int, error) {
	batch, vectors, err := s.embedSome(ctx, embedText)
	if err != nil || len(batch) == 0 {
		return 0, err
	}
	if err := s.keepVectors(batch, vectors, wait); err != nil {
		return 0, err
	}
	return len(batch), s.recheckAll(batch, vectors, rank.Exhaustive, wait)
}

// embedSome embeds the newest batch of the memories that wait.
func (s *Store) embedSome(ctx context.Context, embedText embedFunc) ([]Memory, [][]embed.Vector, error) {
	batch, err := store.All(s.db, scanMemory, selectMemory+"WHERE num IN (SELECT num FROM unembedded ORDER BY num DESC LIMIT ?)", fillBatch)
	vectors := make([][]embed.Vector, len(batch))
	for i := 0; i < len(batch) && err == nil; i++ {
		vectors[i], err = embedText(ctx, batch[i].Content)
	}
	return batch, vectors, err
}

func (s *Store) keepVectors(batch []Memory, vectors [][]embed.Vector, wait time.Duration) error {
	return s.db.WriteWithin(wait, func(tx *store.Tx) error {
		for i, m := range batch {
			now, found, err := store.First(tx, scanMemory, selectMemory+"WHERE num = ?", m.num)
			if err == nil && found && now.Content == m.Content { // not changed or forgotten meanwhile
				err = s.putVectors(tx, m.num, vectors[i])
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// exactInBulk is the size of store from which an exact search for neighbours costs more than a tenth of an embedding.
const exactInBulk = 5000

// recheckAll relates a batch that has just got its vectors, since the model sees what keywords alone could not.
func (s *Store) recheckAll(batch []Memory, vectors [][]embed.Vector, exactUpTo int, wait time.Duration) error {
	v, err := s.publicView()
	if err != nil {
		return err
	}
	around := make([]neighbourhood, len(batch))
	for i, m := range batch {
		if around[i], err = s.weigh(v, m.Content, s.closest(v, vectors[i][0], exactUpTo)); err != nil {
			return err
		}
	}
	return s.recordAll(batch, around, wait)
}
