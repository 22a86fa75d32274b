package watcher

import (
	"testing"
	"time"
)

func TestNextPass(t *testing.T) {
	for _, c := range []struct {
		name                        string
		idleTimeout, quietFor, want time.Duration
		retry                       bool
	}{
		{name: "nothing to do", quietFor: time.Hour, want: rescanInterval},
		{name: "the first retry", retry: true, want: minRetry},
		{name: "retries slow down", retry: true, quietFor: 6 * time.Second, want: 2 * time.Second},
		{name: "but only so far", retry: true, quietFor: time.Hour, want: maxRetry},
		{name: "the idle timeout is far", idleTimeout: time.Hour, want: rescanInterval},
		{name: "the idle timeout is near", idleTimeout: time.Hour, quietFor: time.Hour - time.Second, want: time.Second},
	} {
		if got := (schedule{c.idleTimeout}).nextPass(c.quietFor, c.retry); got != c.want {
			t.Errorf("%s: waits %v, want %v", c.name, got, c.want)
		}
	}
}

func TestIsIdle(t *testing.T) {
	for _, c := range []struct {
		idleTimeout, quietFor time.Duration
		want                  bool
	}{
		{0, 1000 * time.Hour, false},
		{time.Hour, time.Minute, false},
		{time.Hour, time.Hour, true},
	} {
		if got := (schedule{c.idleTimeout}).isIdle(c.quietFor); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}
