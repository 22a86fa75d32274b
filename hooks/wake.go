package hooks

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"mesh/engine/config"
	"mesh/engine/guard"
)

// mayWake reports whether the person has asked for wake-ups, and this host can take one now.
func (m *moment) mayWake() bool {
	possible := m.host.Hooks.Waking.Possible
	return m.engine.Settings.WakeIdleSessions && m.Subagent == "" && (possible == nil || possible(m.Getenv, m.hostProcess()))
}

func (m *moment) hostProcess() string { return strings.Join(m.Call.Args, " ") }

// stillWanted looks again, since a waiter can be hours old.
func (m *moment) stillWanted() bool {
	now, err := config.Load(m.Getenv)
	return err == nil && now.WakeIdleSessions && !now.Disable && !m.engine.Settings.Paused()
}

// idle waits for mail and wakes the session with a notice. It runs in the session's own environment, so a sender runs nothing.
func (m *moment) idle(ctx context.Context) error {
	// The stop hook runs at the same time and has the first claim, since a session that runs one prompt is about to end.
	const afterStop = time.Second
	if m.seat == nil {
		return nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go whenGone(ctx, m.hostProcess(), cancel)
	messages, err := m.seat.AwaitInterrupt(ctx, m.seat.Me, afterStop, m.stillWanted)
	if len(messages) == 0 {
		return err
	}
	queue := m.host.Hooks.Waking.Queue
	if queue == nil {
		m.tell(notice(messages))
		return nil
	}
	ctx, done := context.WithTimeout(ctx, time.Minute)
	defer done()
	command := queue(m.session(), notice(messages))
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.WaitDelay = time.Second
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s could not wake its session: %w: %s", command[0], err, guard.Quoted(guard.OneLine(string(out)), 200))
	}
	return nil
}

// whenGone calls gone once a process has ended, since a host that is killed runs no hook.
func whenGone(ctx context.Context, pid string, gone func()) {
	const interval = 5 * time.Second
	id, notANumber := strconv.Atoi(pid)
	process, err := os.FindProcess(id)
	if notANumber != nil || err != nil {
		return
	}
	for !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(interval):
		}
	}
	gone()
}
