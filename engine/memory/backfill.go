package memory

import (
	"context"
	"time"

	"mesh/engine/concurrent"
	"mesh/engine/embed"
	"mesh/engine/internal/store"
)

const (
	fillBatchSize  = 32
	fillBatchBytes = 16 << 10        // a search may wait for a batch, and the model's time grows with the text
	fillWait       = 5 * time.Second // for other writers
)

// embedFunc runs the model on a text, in the foreground or the background.
type embedFunc func(context.Context, string) ([]embed.Vector, error)

// Unembedded counts the memories that wait for a vector of the model in use.
func (s *Store) Unembedded() (int, error) {
	return store.Value[int](s.db, `SELECT count(*) FROM (SELECT num FROM unembedded
		UNION SELECT num FROM vector_chunks JOIN memories ON num >= chunk * ?1 AND num < (chunk + 1) * ?1 WHERE model != ?2)`,
		chunkSpan, s.embedder.ID())
}

// FillVectors embeds every memory that was stored without the model, or under another.
// progress, if not nil, hears of each batch.
func (s *Store) FillVectors(ctx context.Context, progress func(filled int)) error {
	if progress == nil {
		progress = func(int) {}
	}
	for {
		model := s.embedder.ID()
		err := s.fillOnce(ctx, progress)
		if err != nil || s.embedder.ID() == model { // else the user has chosen another meanwhile
			return err
		}
	}
}

func (s *Store) fillOnce(ctx context.Context, progress func(filled int)) error {
	if err := s.requeueOtherModels(fillWait); err != nil {
		return err
	}
	filled, err := s.fillBatch(ctx, s.embedder.EmbedBackground, fillWait) // usually that is all
	progress(filled)
	if err != nil || filled == 0 {
		return err
	}
	return s.fillAll(ctx, progress)
}

// requeueOtherModels drops the vectors that another model made, and queues their memories.
func (s *Store) requeueOtherModels(wait time.Duration) error {
	const ofOthers = "SELECT chunk FROM vector_chunks WHERE model != ?"
	model := s.embedder.ID()
	chunks, err := store.All(s.db, store.Column[int64], ofOthers, model)
	if err != nil || len(chunks) == 0 {
		return err
	}
	return s.db.WriteWithin(wait, func(tx *store.Tx) error {
		chunks, err := store.All(tx, store.Column[int64], ofOthers, model) // another process may have begun
		if err != nil {
			return err
		}
		for _, chunk := range chunks {
			if err := requeue(tx, chunk); err != nil {
				return err
			}
			if err := putChunk(tx, chunk, model, []byte{}); err != nil {
				return err
			}
		}
		return nil
	})
}

// fillFew embeds the memories that wait, if they are no more than a batch, so that a search gets the same answer with or
// without a sidecar. It reports whether it may have changed any vectors. Those that it fails on are still found by keyword.
func (s *Store) fillFew(ctx context.Context, waiting int) (changed bool) {
	if s.vectors.hasOtherThan(s.embedder.ID()) {
		changed = s.requeueOtherModels(bestEffort) == nil
		waiting, _ = s.Unembedded()
	}
	if waiting == 0 || waiting > fillBatchSize {
		s.hasBacklog.Store(waiting > 0)
		return changed
	}
	filled, _ := s.fillBatch(ctx, s.embedder.Embed, bestEffort)
	s.hasBacklog.Store(filled < waiting)
	return true
}

// HasBacklog reports whether the latest search left memories waiting for their vectors.
func (s *Store) HasBacklog() bool { return s.hasBacklog.Load() }

// fillAll checks each batch for conflicts while the model works on the next.
func (s *Store) fillAll(ctx context.Context, progress func(filled int)) error {
	var checking concurrent.Group
	for {
		batch, vectors, embedErr := s.embedBatch(ctx, s.embedder.EmbedBackground)
		if err := checking.Wait(); err != nil { // first, so that no check outlives this call
			return err
		}
		if embedErr != nil || len(batch) == 0 {
			return embedErr
		}
		if err := s.saveVectors(batch, vectors, fillWait); err != nil {
			return err
		}
		checking.Go(func() error { return s.recheckAll(batch, vectors, fillWait) })
		progress(len(batch))
	}
}

// fillBatch fills one batch, and returns its size.
func (s *Store) fillBatch(ctx context.Context, embedText embedFunc, wait time.Duration) (int, error) {
	batch, vectors, err := s.embedBatch(ctx, embedText)
	if err != nil || len(batch) == 0 {
		return 0, err
	}
	if err := s.saveVectors(batch, vectors, wait); err != nil {
		return 0, err
	}
	return len(batch), s.recheckAll(batch, vectors, wait)
}

// embedBatch embeds the newest of the memories that wait.
func (s *Store) embedBatch(ctx context.Context, embedText embedFunc) ([]Memory, [][]embed.Vector, error) {
	batch, err := queryMemories(s.db, "WHERE num IN (SELECT num FROM unembedded ORDER BY num DESC LIMIT ?)", fillBatchSize)
	if err != nil {
		return nil, nil, err
	}
	vectors := make([][]embed.Vector, len(batch))
	size := 0
	for i, m := range batch {
		if size >= fillBatchBytes {
			return batch[:i], vectors[:i], nil
		}
		size += len(m.Content)
		vectors[i], err = embedMemory(ctx, s.embedder, embedText, m.Content)
		if err != nil {
			return nil, nil, err
		}
	}
	return batch, vectors, nil
}

func (s *Store) saveVectors(batch []Memory, vectors [][]embed.Vector, wait time.Duration) error {
	return s.db.WriteWithin(wait, func(tx *store.Tx) error {
		for i, m := range batch {
			now, found, err := store.First(tx, scanMemory, selectMemory+"WHERE num = ?", m.num)
			if err != nil {
				return err
			}
			if !found || now.Content != m.Content { // forgotten or changed meanwhile
				continue
			}
			if err := s.putVectors(tx, m.num, vectors[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

// recheckAll relates a batch that has just got its vectors, since the model sees what keywords alone could not.
func (s *Store) recheckAll(batch []Memory, vectors [][]embed.Vector, wait time.Duration) error {
	v, err := s.publicView()
	if err != nil {
		return err
	}
	around := make([]neighbourhood, len(batch))
	for i, m := range batch {
		around[i], err = s.neighboursByMeaning(v, m.Content, vectors[i][0])
		if err != nil {
			return err
		}
	}
	return s.recordAll(batch, around, wait)
}
