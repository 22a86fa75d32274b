package web

import (
	"runtime"
	"sync"
	"time"
)

// turns lets a few calls work at a time. A crowd that works all at once is no faster, and each of its calls takes a thread and a connection to SQLite.
type turns chan struct{}

func newTurns() turns { return make(turns, max(4, runtime.GOMAXPROCS(0))) }

// take waits for a turn. A call that is slow, or only waits for mail or a lock, goes on without holding up the others.
func (t turns) take() (done func()) {
	const longest = 100 * time.Millisecond
	t <- struct{}{}
	release := sync.OnceFunc(func() { <-t })
	timer := time.AfterFunc(longest, release)
	return func() {
		timer.Stop()
		release()
	}
}
