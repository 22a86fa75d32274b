package watcher

import (
	"errors"
	"os"
	"testing"
)

func TestOnlyOneSidecarHoldsTheLock(t *testing.T) {
	c := Control{dir: t.TempDir()}
	lock, err := c.acquire(t.Context(), true)
	if err != nil {
		t.Fatal(err)
	}
	if state := c.State(); !state.Running || !state.Background || state.PID != os.Getpid() {
		t.Errorf("while it runs: %+v", state)
	}
	if _, err := c.acquire(t.Context(), false); !errors.Is(err, ErrRunning) {
		t.Errorf("a second sidecar got %v", err)
	}

	c.release(lock)
	if state := c.State(); state != (State{}) {
		t.Errorf("after it has ended: %+v", state)
	}
}

func TestANewSidecarIgnoresOnlyAnOldStop(t *testing.T) {
	for request, want := range map[Request]bool{stop: false, KeepAlive: true, Unload: true} {
		c := Control{dir: t.TempDir()}
		if err := c.Ask(request); err != nil {
			t.Fatal(err)
		}
		lock, err := c.acquire(t.Context(), false)
		if err != nil {
			t.Fatal(err)
		}
		if got := c.take(request); got != want {
			t.Errorf("%s was waiting: %t", request, got)
		}
		if c.take(request) {
			t.Errorf("%s was taken twice", request)
		}
		c.release(lock)
	}
}
