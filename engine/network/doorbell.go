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
	bell, err := os.OpenFile(filepath.Join(n.bells, agent, "bell"), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return
	}
	_, _ = bell.Write([]byte{0}) // a ring that is lost only delays the mail
	_ = bell.Close()
}

// pollInterval is how often a waiter looks if it has no doorbell, as when the system is out of watchers.
const pollInterval = 100 * time.Millisecond

func (n *Network) removeBell(agent string) {
	if IsID(agent) {
		_ = os.RemoveAll(filepath.Join(n.bells, agent)) // one that stays does no harm
	}
}

// await calls look until it is done or ctx ends, and in between sleeps until the member's doorbell rings.
func (n *Network) await(ctx context.Context, m Member, look func() (done bool, err error)) error {
	if done, err := look(); done || err != nil || ctx.Err() != nil {
		return err
	}

	interval := pollInterval
	var rings <-chan fsnotify.Event
	var watchErrors <-chan error
	if watcher, err := fsnotify.NewWatcher(); err == nil {
		defer func() { go watcher.Close() }() // the kernel takes many milliseconds over it
		if err := n.watchBell(watcher, m.Agent.ID); err == nil {
			interval = MaxWait // a sender may be killed before it rings
			rings = watcher.Events
			watchErrors = watcher.Errors
		}
	}

	for {
		if done, err := look(); done || err != nil || ctx.Err() != nil {
			return err
		}
		select {
		case <-rings:
		case <-watchErrors:
		case <-time.After(interval):
		case <-ctx.Done():
		}
	}
}

func (n *Network) watchBell(watcher *fsnotify.Watcher, agent string) error {
	dir := filepath.Join(n.bells, agent)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return watcher.Add(dir)
}
