package watcher

import (
	"context"
	"sync"
	"time"

	"mesh/engine/project"
)

func (s *sidecar) serveModel(ctx context.Context) {
	if err := s.engine.Embedder.Serve(ctx, s.engine.Settings.IdleUnload()); err != nil {
		s.log.Printf("cannot keep the model warm: %v", err)
	}
}

// startWorkers runs the slow jobs apart from the loop, so that none delays a repair.
// The function that it returns stops them, and waits until they have ended.
func (s *sidecar) startWorkers(ctx context.Context, root string, options Options) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	workers.Go(func() { s.serveModel(ctx) })
	if options.ServeHooks != nil {
		workers.Go(func() {
			if err := options.ServeHooks(ctx, root); err != nil {
				s.log.Printf("cannot answer for the hooks: %v", err)
			}
		})
	}
	workers.Go(func() { s.keepSynced(ctx, root) })
	for _, job := range []slowJob{
		{"fill in vectors", s.fillVectors},
		{"check the memories against the code", s.checkMemories},
		{"check the rules files against the code", s.checkRules},
		{"index the code", s.indexCodeUntilRescan},
		{"take a snapshot", s.keepSnapshots},
	} {
		queue := make(chan []project.Place, 1)
		s.queues = append(s.queues, queue)
		workers.Go(func() { s.work(ctx, job, queue) })
	}
	return func() {
		cancel()
		workers.Wait()
	}
}

// slowJob runs on the work trees after each pass.
type slowJob struct {
	name string // follows "cannot" in the log
	run  func(context.Context, []project.Place) error
}

// work runs a job each time that it is queued. A failure that repeats is logged once.
func (s *sidecar) work(ctx context.Context, job slowJob, queue <-chan []project.Place) {
	var lastFailure string
	for {
		select {
		case <-ctx.Done():
			return
		case places := <-queue:
			err := job.run(ctx, places)
			if err != nil && ctx.Err() == nil && err.Error() != lastFailure {
				lastFailure = err.Error()
				s.log.Printf("cannot %s: %v", job.name, err)
			}
		}
	}
}

// indexCodeUntilRescan breaks off a long fill in time for the next pass, so that changed files do not wait for it.
func (s *sidecar) indexCodeUntilRescan(ctx context.Context, places []project.Place) error {
	fillCtx, cancel := context.WithTimeout(ctx, rescanInterval)
	defer cancel()
	return s.indexCode(ctx, fillCtx, places)
}

// keepSynced exchanges events with the team. The next pass finds what has arrived without vectors.
func (s *sidecar) keepSynced(ctx context.Context, dir string) {
	const interval = 5 * time.Minute
	for wait := time.Duration(0); ; wait = interval {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
			if err := s.engine.Sharing.SyncIfAuto(ctx, dir); err != nil && ctx.Err() == nil {
				s.log.Printf("cannot sync with the team: %v", err)
			}
		}
	}
}
