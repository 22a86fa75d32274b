package index

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// inParallel works on items on all cores. What each piece of work returns is run on the caller's goroutine, which has the transaction.
func inParallel[T any](ctx context.Context, items []T, work func(T) func() error) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	results := make(chan func() error, 32)
	var workers sync.WaitGroup
	var taken atomic.Int64
	for range min(len(items), runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for n := taken.Add(1); n <= int64(len(items)) && ctx.Err() == nil; n = taken.Add(1) {
				results <- work(items[n-1])
			}
		})
	}
	go func() {
		workers.Wait()
		close(results)
	}()
	for result := range results {
		if err != nil {
			cancel()
		} else {
			err = result()
		}
	}
	return cmp.Or(err, ctx.Err())
}
