package web

import (
	"runtime"
	"sync"
	"time"
)

// limiter lets only a few calls work at a time. More at once would be no faster,
// and each takes a thread and a connection to SQLite.
type limiter chan struct{}

func newLimiter() limiter { return make(limiter, max(4, runtime.GOMAXPROCS(0))) }

// acquire waits for a free slot. The slot frees itself after a short while,
// so that a call that is slow, or only waits for mail or a lock, does not hold up the others.
func (l limiter) acquire() (release func()) {
	const maxHold = 100 * time.Millisecond
	l <- struct{}{}
	free := sync.OnceFunc(func() { <-l })
	timer := time.AfterFunc(maxHold, free)
	return func() {
		timer.Stop()
		free()
	}
}
