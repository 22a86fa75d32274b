package watcher

import (
	"time"

	"mesh/installer"
)

const (
	// settleDelay lets a burst of events end, and a file go quiet, before a pass.
	settleDelay = installer.QuietPeriod + 20*time.Millisecond
	// rescanInterval makes up for events that were lost, or that the file system never sends.
	rescanInterval = time.Minute

	// The end of a file's writing may send no event, so a pass that has to wait is retried, ever less often.
	minRetry = settleDelay / 3
	maxRetry = 5 * time.Second
)

// schedule decides when a sidecar looks again, from how long it has had no sign of work.
type schedule struct {
	idleTimeout time.Duration // zero: never idle
}

func (s schedule) isIdle(quietFor time.Duration) bool {
	return s.idleTimeout > 0 && quietFor >= s.idleTimeout
}

// nextPass is how long to wait if no event comes. It never sleeps through the idle timeout.
func (s schedule) nextPass(quietFor time.Duration, retry bool) time.Duration {
	wait := rescanInterval
	if retry {
		wait = min(max(quietFor/3, minRetry), maxRetry)
	}
	if s.idleTimeout > 0 {
		wait = min(wait, s.idleTimeout-quietFor)
	}
	return wait
}
