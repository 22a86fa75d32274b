package project

import (
	"context"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
)

// FillVectors embeds the memories that wait for a vector, and returns when none does. progress may be nil.
func (s *Store) FillVectors(ctx context.Context, progress func(filled int)) error {
	return s.fillVectors(ctx, progress, true)
}

// FillVectorsUnlessBusy is FillVectors for work in the background, which leaves the job to any process that is at it.
func (s *Store) FillVectorsUnlessBusy(ctx context.Context) error {
	return s.fillVectors(ctx, nil, false)
}

func (s *Store) fillVectors(ctx context.Context, progress func(filled int), evenIfBusy bool) error {
	waiting, err := s.Memories.Unembedded()
	if err != nil || waiting == 0 {
		return err
	}
	lock := flock.New(filepath.Join(s.Dir, "vectors.lock"))
	defer lock.Close()
	locked, err := lock.TryLock()
	if err != nil {
		return err
	}
	if !locked && !evenIfBusy {
		return nil
	}
	return s.Memories.FillVectors(ctx, progress)
}

// FillVectorsSoon has a long-lived process embed a namespace's memories in the background, so that they do not depend on a sidecar.
func (ps *Projects) FillVectorsSoon(namespace string) {
	if !ps.Indexes.LongLived || ps.Settings.ReadOnly || !ps.Stores.Has(namespace) {
		return
	}
	s, err := ps.Stores.Open(namespace)
	if err != nil {
		return
	}
	s.backfill.start(func(ctx context.Context) {
		_ = s.FillVectorsUnlessBusy(ctx) // the next search starts it again
	})
}

// backfill runs one job at a time in the background, until its store closes.
type backfill struct {
	mu      sync.Mutex
	cancel  context.CancelFunc // of the job that runs, or nil
	stopped bool
	job     sync.WaitGroup
}

func (b *backfill) start(work func(context.Context)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.stopped || b.cancel != nil {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	b.cancel = cancel
	b.job.Go(func() {
		defer cancel()
		work(ctx)

		b.mu.Lock()
		defer b.mu.Unlock()
		b.cancel = nil
	})
}

func (b *backfill) stop() {
	b.mu.Lock()
	b.stopped = true
	if b.cancel != nil {
		b.cancel()
	}
	b.mu.Unlock()
	b.job.Wait()
}
