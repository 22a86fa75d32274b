package index

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// inParallel works on items on all cores. Each piece of work returns a function that
// finishes it, which runs on the caller's goroutine, since that has the transaction.
func inParallel[T any](ctx context.Context, items []T, work func(T) (finish func() error)) error {
	return onWorkers(ctx, runtime.GOMAXPROCS(0), items, work)
}

// onWorkers is inParallel on at most n cores.
func onWorkers[T any](ctx context.Context, n int, items []T, work func(T) (finish func() error)) error {
	const backlog = 32
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	results := make(chan func() error, backlog)
	var workers sync.WaitGroup
	var taken atomic.Int64
	for range min(len(items), n) {
		workers.Go(func() {
			for ctx.Err() == nil {
				i := int(taken.Add(1)) - 1
				if i >= len(items) {
					return
				}
				results <- work(items[i])
			}
		})
	}
	go func() {
		workers.Wait()
		close(results)
	}()

	for finish := range results {
		if err := finish(); err != nil {
			cancel()
			for range results { // no worker may outlive the call
				continue
			}
			return err
		}
	}
	return ctx.Err()
}
