package network

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

// ring tells whoever waits for an agent's mail to look. If nobody ever has, there is no folder, and nothing to do.
func (n *Network) ring(agent string) {
	if bell, err := os.OpenFile(filepath.Join(n.bells, agent, "bell"), os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
		_, _ = bell.Write([]byte{0}) // a ring that is lost only delays the mail
		_ = bell.Close()
	}
}

func (n *Network) removeBell(agent string) {
	if IsID(agent) {
		_ = os.RemoveAll(filepath.Join(n.bells, agent)) // one that stays does no harm
	}
}

// await looks until it is done or ctx ends, and in between sleeps until the member's doorbell rings.
func (n *Network) await(ctx context.Context, m Member, look func() (done bool, err error)) error {
	if done, err := look(); done || err != nil || ctx.Err() != nil {
		return err
	}
	// A sender may be killed before it rings. Without a doorbell, as when the system is out of watchers, this is all there is.
	anyway := 100 * time.Millisecond
	var rings <-chan fsnotify.Event
	var lost <-chan error
	if watcher, err := fsnotify.NewWatcher(); err == nil {
		defer func() { go watcher.Close() }() // the kernel takes many milliseconds over it
		if dir := filepath.Join(n.bells, m.Agent.ID); os.MkdirAll(dir, 0o700) == nil && watcher.Add(dir) == nil {
			anyway, rings, lost = MaxWait, watcher.Events, watcher.Errors
		}
	}
	for {
		if done, err := look(); done || err != nil || ctx.Err() != nil {
			return err
		}
		select {
		case <-rings:
		case <-lost:
		case <-time.After(anyway):
		case <-ctx.Done():
		}
	}
}
